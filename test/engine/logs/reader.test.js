import { hash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HOUR, SECOND } from '../../../electron/engine/logs/record.ts';
import { logOf, read } from '../../support/log-reader.js';

const layouts = ['twin-text', 'twin-json', 'json-1.0', 'fusion-text', 'fusion-json', 'console-info'].map(
  logOf,
);

const ID = '11111111-2222-3333-4444-555555555555';
const banner = (time, id = ID) => `\n\n${'='.repeat(30)} ${time}.000000 | ${id} ${'='.repeat(30)}\n`;
const line = (time, message, thread = 'MainThread') =>
  `\x1b[0m${time}.000000 [debug] [${thread.padEnd(10).slice(0, 10)}]: ${message}\n`;
const started = (time) => banner(time) + line(time, 'Running with dbt=1.9.4');

describe('any text', () => {
  const realLines = layouts.flatMap((log) => log.split('\n')).filter((text) => text.length < 2500);
  const legacy = [
    'Running with dbt=0.19.1',
    'Began running node model.a.b',
    'finished collecting timing info',
  ].map((message) => `2021-03-04 10:15:02.123456 (MainThread): ${message}`);
  const anyLine = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...realLines) },
    fc.constantFrom(...legacy, banner('99:99:99'), '{"invocation_id": 1}', '\r', ''),
    fc.tuple(fc.constantFrom(...realLines), fc.nat(120)).map(([text, length]) => text.slice(0, length)),
    fc.string({ unit: 'binary', maxLength: 20 }),
  );

  test('is read without losing or repeating a line', () => {
    fc.assert(
      fc.property(fc.array(anyLine, { maxLength: 120, size: 'max' }), fc.nat(120), (lines, at) => {
        // Every line is followed by one that can be recognized afterwards.
        const marked = lines.map((text, index) => `${text}\n<mark ${index}>\n`);
        marked.splice(at, 0, started('10:00:00'));
        const text = read(marked.join(''))
          .flatMap(({ events }) => events.map(({ message }) => message))
          .join('\n');
        const marks = [...text.matchAll(/<mark (\d+)>/g)].map(([, index]) => Number(index));
        expect(marks.sort((a, b) => a - b)).toEqual(lines.map((_, index) => index));
      }),
      { seed: 11, numRuns: 300 },
    );
  });

  test('is read alike wherever its chunks end', () => {
    fc.assert(
      fc.property(fc.constantFrom(...layouts), fc.integer({ min: 7, max: 3000 }), (log, size) => {
        const chunks = Array.from({ length: Math.ceil(log.length / size) }, (_, n) =>
          log.slice(n * size, (n + 1) * size),
        );
        expect(read(...chunks)).toEqual(read(log));
      }),
      { seed: 12, numRuns: 30 },
    );
  });

  test.each([
    '\r',
    ' ',
    '.',
    '[',
    '\x1b[',
    '1 of 1 OK ',
    'On a.b',
    'password=',
    "token: '",
    'a://b:',
    'Finished ',
  ])('of %j repeated is read in one pass', (piece) => {
    const long = piece.repeat(500_000 / piece.length);
    const log =
      started('10:00:00') +
      ['', '1 of 1 ', 'On ', 'SQL status: '].map((head) => line('10:00:01', `${head}${long}x`)).join('');
    expect(read(log)[0].eventCount).toBe(5);
  });
});

test('several layouts in one file read as they do apart', () => {
  const summary = (invocations) =>
    invocations.map(({ invocationId, status, eventCount, results }) => ({
      invocationId,
      status,
      eventCount,
      results,
    }));
  expect(summary(read(layouts.join('')))).toEqual(layouts.flatMap((log) => summary(read(log))));
});

test('spaces at the ends of lines change no result and no statement', () => {
  const facts = (log) =>
    read(log).map(({ status, results, statements }) => [
      status,
      results.map((result) => result.status),
      statements.length,
    ]);
  for (const log of ['twin-text', 'console-info', 'fusion-text'].map(logOf))
    expect(facts(log.replaceAll('\n', '  \n'))).toEqual(facts(log));
});

test('the tracking line before a banner belongs to the invocation after it', () => {
  const tracking = line(
    '11:00:00',
    "Sending event: {'category': 'dbt', 'action': 'invocation', 'label': 'start'}",
  );
  const second = banner('11:00:00', ID.replace('1', '9')) + line('11:00:00', 'Running with dbt=1.9.4');
  expect(read(started('10:00:00') + tracking + second).map(({ eventCount }) => eventCount)).toEqual([1, 2]);
});

test('a line of SQL that starts with a time stays in its statement', () => {
  const [{ events }] = read(
    started('10:00:00') + line('10:00:01', "On master: select '\n10:15:02  closing time'"),
  );
  expect(events.at(-1).message).toBe("On master: select '\n10:15:02  closing time'");
});

test('a command that was left running does not end a later one with its own last line', () => {
  const log = [
    started('10:00:00'),
    line('10:00:00', "running dbt with arguments {'invocation_command': 'dbt --target test run'}"),
    line('10:00:01', 'Command `dbt docs serve` failed at 10:00:01.0 after 900.00 seconds'),
    line('10:00:02', 'Command `dbt run` succeeded at 10:00:02.0 after 2.00 seconds'),
  ];
  expect(read(log.join(''))).toMatchObject([{ command: 'run', status: 'success' }]);
});

test("pool threads, whose names are cut alike, each get their own statement's duration", () => {
  const pool = (time, message) => line(time, message, 'ThreadPoolExecutor-0_1');
  const log = [pool('10:00:01', 'On list_a: show a'), pool('10:00:05', 'On list_a: show b')];
  log.push(
    pool('10:00:06', 'SQL status: SUCCESS 1 in 1.0 seconds'),
    pool('10:00:09', 'SQL status: SUCCESS 1 in 8.0 seconds'),
  );
  const [{ statements }] = read(started('10:00:00') + log.join(''));
  expect(statements.map(({ seq, durationSeconds }) => [seq, durationSeconds]).sort()).toEqual([
    [1, 8],
    [2, 1],
  ]);
});

test.each(['BEGIN', 'commit;', '/* {"app": "dbt"} */\nbegin', 'COMMIT\n/* {"app": "dbt"} */'])(
  '%j is not listed as a statement',
  (sql) => {
    const [{ statements }] = read(
      started('10:00:00') +
        line('10:00:01', `On master: ${sql}`) +
        line('10:00:02', `On master: ${sql} select 1`),
    );
    expect(statements.map(({ seq }) => seq)).toEqual([2]);
  },
);

describe('the clock', () => {
  const elapsed = (first, ...times) => {
    const [{ events }] = read(started(first) + times.map((time) => line(time, 'tick')).join(''));
    return events.slice(1).map(({ clock }) => (clock - events[0].clock) / SECOND);
  };

  test('runs on over midnight, though threads step back across it', () => {
    expect(elapsed('23:59:58', '00:00:01', '23:59:59', '00:00:02')).toEqual([3, 1, 4]);
  });

  test('runs on when daylight saving time ends', () => {
    expect(elapsed('01:59:50', '01:00:10', '01:00:20')).toEqual([20, 30]);
  });

  test("tells the start of daylight saving time from an idle hour by dbt's own measure", () => {
    const ending = (seconds) =>
      started('01:59:50') +
      line('03:00:10', `Command \`dbt run\` succeeded at 03:00:10.0 after ${seconds} seconds`);
    expect(read(ending('20.0'))).toMatchObject([
      { skippedHourAt: 3 * HOUR + 10 * SECOND, lastClock: 2 * HOUR + 10 * SECOND },
    ]);
    expect(read(ending('3620.0'))).toMatchObject([{ skippedHourAt: null }]);
  });
});

test('dbt 2.0 ties a long test name to the shortened one in its id', () => {
  const name = 'accepted_values_stg_loaves_kind__rye__wheat__spelt__sourdough__brioche';
  const id = `test.bakery.accepted_values_stg_loaves_${hash('md5', name)}.0123456789`;
  const messages = [
    `Started running test audit.${name}`,
    `Query executed on node ${id}:\nselect 1`,
    `Finished running [  1.00s] test audit.${name} [fail]`,
    `    Failed [  1.00s] test  ${name}`,
    `Test failed (3 failed row(s)): ${name}`,
  ];
  const [{ nodeNames, results }] = read(
    messages.map((message) => `10:00:00.000000 [info ]: ${message}\n`).join(''),
  );
  expect(nodeNames).toEqual([id]);
  expect(results).toMatchObject([{ status: 'fail', failures: 3 }]);
});

describe("dbt Cloud's console, which names no version", () => {
  const plain = logOf('console-info');
  const cloud = plain.replace(/Running with dbt=.*\n.*Registered adapter.*/, 'Running dbt...');
  const outcomes = (log) =>
    read(log).map(({ hasStart, status, results }) => [hasStart, status, results.length]);

  test('has an invocation for each command', () => {
    expect(cloud).not.toContain('dbt=');
    expect(outcomes(cloud + cloud)).toEqual([...outcomes(plain), ...outcomes(plain)]);
  });

  test("is not taken up by a script's or a project's own words", () => {
    const words = '05:30:00  Running dbt...\n';
    expect(outcomes(words + plain)).toEqual(outcomes(plain));
    expect(outcomes(plain.replace('\n', `\n${words}`))).toEqual(outcomes(plain));
  });
});

test("a package's hook has its own number, though dbt 1.9 counts on from the project's", () => {
  const hooks = [
    '1 of 3 START hook: shop.on-run-end.0 ........................................... [RUN]',
    '1 of 3 ERROR hook: shop.on-run-end.0 ........................................... [ERROR in 0.04s]',
    '2 of 3 SKIP hook: kit.on-run-end.1 ............................................. [SKIP in 0.00s]',
    '3 of 3 SKIP hook: kit.on-run-end.2 ............................................. [SKIP in 0.00s]',
  ];
  const namesIn = (messages) => {
    const [{ results, nodeNames }] = read(messages.map((message) => line('18:22:09', message)).join(''));
    return results.map(({ slot }) => nodeNames[slot].split('.')[2]);
  };
  expect(namesIn(hooks)).toEqual(['shop-on-run-end-0', 'kit-on-run-end-0', 'kit-on-run-end-1']);
  expect(namesIn([hooks[1].replace('end.0', 'end.4')])).toEqual(['shop-on-run-end-4']);
});
