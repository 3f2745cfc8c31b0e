import { describe, expect, test } from 'vitest';
import { fileOf, libraryWith } from '../../support/library.js';
import { logOf, read } from '../../support/log-reader.js';

const plain = logOf('console-info');

describe('two processes that print at once', () => {
  const otherAt = (tens) =>
    plain.replaceAll('05:30:0', `05:30:${tens}`).replace('0.35', '0.71').replaceAll('loaves', 'rolls');
  const linesOf = (log) => log.trimEnd().split('\n');
  const interleaved = (logs, wrapLine) => {
    const [first, second] = logs.map(linesOf);
    return first.flatMap((text, at) => [wrapLine('a', text), wrapLine('second', second[at])]).join('\n');
  };

  describe.each(
    Object.entries({
      'Docker Compose': (name, text) => `${`${name}-1`.padEnd(8)} | ${text}`,
      kubectl: (name, text) => `[pod/dbt-${name}/dbt] 2026-12-04T05:30:05.1Z ${text}`,
      'Fluent Bit': (name, text) => JSON.stringify({ container_name: name, log: text }),
    }),
  )('are kept apart under %s', (_, wrapLine) => {
    const debug = logOf('twin-text').replace(/^[^=]*\n(?==)/, '');
    const rows = (log) =>
      read(log).map(({ status, results, events }) => [status, results, events.map(({ message }) => message)]);

    test.each([
      ['one after the other', plain, otherAt(1)],
      ['in the same second', plain, otherAt(0)],
      [
        'with debug lines',
        debug,
        debug.replace(/\| [0-9a-f]{8}/, '| 00000000').replaceAll('loaves', 'rolls'),
      ],
    ])('if they start %s', (_, ...logs) => {
      expect(rows(interleaved(logs, wrapLine))).toEqual(logs.flatMap(rows));
    });
  });

  test('leave the later one the id that it had when the earlier was not read', () => {
    const lines = [
      'a | 05:30:00  Running with dbt=1.9.4',
      'b | 05:30:01  Running with dbt=1.9.4',
      'a | 05:30:02  One',
      'b | 05:30:03  Two',
    ];
    expect(read(lines.join('\n'))[1].fingerprint.slice(0, 20)).toBe('2df07e47538187343a26');
  });

  const outcomesOf = async (log) => {
    const { client, values } = await libraryWith(fileOf('job.log', log));
    const runs = await Promise.all(
      (await values('select run_id from runs')).map((runId) => client.runs.get({ runId })),
    );
    return runs
      .map(({ status, results, notices }) => [status, results, /told apart/.test(JSON.stringify(notices))])
      .sort();
  };

  test('with nothing to tell them apart have a note in place of an outcome', async () => {
    const deps = '05:29:00  Running with dbt=1.12.8\n05:29:01  Up to date!\n';
    expect(await outcomesOf(deps + interleaved([plain, otherAt(1)], (_, text) => text))).toEqual([
      ['unknown', 0, false],
      ['unknown', 0, true],
      ['unknown', 0, true],
    ]);
  });

  test('are not seen in a killed run and a job that prints its last lines again', async () => {
    const killed = linesOf(otherAt(1)).slice(0, 3);
    expect(await outcomesOf([...killed, ...linesOf(plain), linesOf(plain).at(-1)].join('\n'))).toEqual([
      ['error', 8, false],
      ['unknown', 0, false],
    ]);
  });
});
