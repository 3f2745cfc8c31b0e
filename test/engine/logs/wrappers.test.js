import { describe, expect, test } from 'vitest';
import { cleanText } from '../../../electron/engine/logs/clean-text.ts';
import { fileOf, folderOf, libraryWith } from '../../support/library.js';
import { dateOf, logOf, messagesOf, read } from '../../support/log-reader.js';

const plain = logOf('console-info');
const wrap = (wrapLine, log = plain) => `${log.trimEnd().split('\n').map(wrapLine).join('\n')}\n`;
const seconds = (line) => String(line % 60).padStart(2, '0');
const milliseconds = (line) => Date.parse('2026-12-04T05:30:00Z') + line * 100;

/** Each gives a line of dbt's and a line of someone else's. */
const WRAPPERS = {
  'GitHub Actions': (text, line, isOwn) =>
    `2026-12-04T05:30:${seconds(line)}.1234567Z ${isOwn ? '' : '##[error]'}${text}`,
  'gh run view': (text, line, isOwn) =>
    `build\t${isOwn ? 'Run dbt' : 'Upload'}\t2026-12-04T05:30:${seconds(line)}.1234567Z ${text}`,
  Jenkins: (text, line, isOwn) =>
    `[2026-12-04T05:30:${seconds(line)}.123Z] ${isOwn ? '' : '[Pipeline] '}${text}`,
  GitLab: (text, line, isOwn) => `2026-12-04T05:30:${seconds(line)}.123456Z 0${isOwn ? 1 : 0}O ${text}`,
  "Airflow's page": (text, line, isOwn) =>
    `[2026-12-04, 05:30:${seconds(line)} UTC] {pod_manager.py:${isOwn ? 471 : 490}} ${line % 2 ? 'INFO' : 'ERROR'} - [base]${text && ' '}${text}`,
  'a suffix': (text, line, isOwn) =>
    `[2026-12-04 05:30:${seconds(line)}] INFO - ${text}: source="${isOwn ? 'stdout' : 'task'}"`,
  "Docker's JSON file": (text, line, isOwn) =>
    JSON.stringify({ [isOwn ? 'log' : 'other']: `${text}\n`, time: `2026-12-04T05:30:${seconds(line)}.1Z` }),
  CloudWatch: (text, line, isOwn) => `${isOwn ? 'EVENTS' : 'STREAMS'}\t${milliseconds(line)}\t${text}`,
  'docker build': (text, line, isOwn) => `#${isOwn ? 12 : 13} ${(line * 0.73).toFixed(3)} ${text}`,
  'Docker Compose': (text, _, isOwn) => `${isOwn ? 'dbt-1 ' : 'db-1  '} | ${text}`,
  journalctl: (text, line, isOwn) =>
    `${line < 9 ? 'Nov 30' : 'Dec 01'} 05:30:01 host dbt[${isOwn ? 7 : 8}]: ${text}`,
};

describe.each(Object.entries(WRAPPERS))('a console in the shape of %s', (name, wrapLine) => {
  const own = (log) => wrap((text, line) => wrapLine(text, line, true), log);
  const log = `${own(plain)}${wrapLine('exit code 1', 0, false)}\n`;
  const trimmed = (text) => messagesOf(text).map((all) => all.map((own) => own.replace(/ +$/gm, '')));

  test('has the messages of a plain one, also with Windows line ends', () => {
    expect(trimmed(log)).toEqual(trimmed(plain));
    expect(trimmed(log.replaceAll('\n', '\r\n'))).toEqual(trimmed(plain));
  });

  test('has its date if the wrapper gives one', () => {
    const isDated = !['docker build', 'Docker Compose', 'journalctl'].includes(name);
    expect(dateOf(read(log)[0])?.slice(0, 16)).toBe(isDated ? '2026-12-04T05:30' : undefined);
  });
});

test.each([
  ['twin-text', "Airflow's page"],
  ['twin-json', 'Docker Compose'],
  ['twin-json', "Docker's JSON file"],
])('%s in the shape of %s has the id and the results of a plain one', (layout, name) => {
  const facts = (text) => read(text).map(({ invocationId, results }) => [invocationId, results]);
  const wrapped = wrap((text, line) => WRAPPERS[name](text, line, true), logOf(layout));
  expect(facts(wrapped)).toEqual(facts(logOf(layout)));
});

test.each([
  ['2026-12-03 21:30:00', '2026-12-04'],
  ['2026-12-04 16:30:00', '2026-12-04'],
  ['2026-12-04T18:30:00+13:00', '2026-12-04'],
  ['2026-12-03T18:30:00-1100', '2026-12-04'],
  ['2026-12-03 09:30:00 PM', '2026-12-04'],
  ['2026-12-04 12:30:00 AM', '2026-12-04'],
  ['2026-12-04 1:30:00 PM', '2026-12-04'],
  [String(milliseconds(0)), '2026-12-04'],
  // A job's number.
  [String(milliseconds(9000)), undefined],
  // Auckland on the 4th, or American Samoa a day later.
  ['2026-12-04 18:30:00', undefined],
  ['2026-12-04T09:30:00Z', undefined],
])('a console that starts at 05:30 UTC and is stamped %s is of %s', (stamp, date) => {
  expect(dateOf(read(`${stamp} 05:30:00  Running with dbt=1.9.4\n`)[0])?.slice(0, 10)).toBe(date);
});

test("another container's line may stand in the midst of a message", () => {
  const lines = ['a | 05:30:00  Running with dbt=1.9.4', 'a | 05:30:01  One', 'b | ready', 'a | two'];
  expect(messagesOf(lines.join('\n'))).toEqual([['Running with dbt=1.9.4', 'One\ntwo']]);
});

test('each command of a job is an invocation, whatever wraps it', () => {
  const lines = [
    'a | 05:30:00  Running with dbt=1.9.4',
    'a | 05:30:01  The last run said 04:00:00  Running with dbt=1.8.0',
    'a | 05:30:02  Still the first',
    'b | 05:30:03  Running with dbt=1.9.5',
    '05:30:04  Running with dbt=1.9.6',
    '05:30:05  The third',
  ];
  expect(read(lines.join('\n')).map(({ dbtVersion, eventCount }) => [dbtVersion, eventCount])).toEqual([
    ['1.9.4', 3],
    ['1.9.5', 1],
    ['1.9.6', 2],
  ]);
});

test.each(['console-info', 'twin-text'])("a terminal's control code before %s loses nothing", (layout) => {
  const log = logOf(layout)
    .trimStart()
    .replace(/^.*\n\n(?=.*====)/, '');
  expect(messagesOf(`\x1b[?2004l\r${log}`)).toEqual(messagesOf(log));
});

test.each([0, 1, 2])("another program's credential is found before line %i", async (at) => {
  const lines = ['a | 05:30:00  Running with dbt=1.9.4', 'a | 05:30:01  One'];
  const log = lines.toSpliced(at, 0, "b | export DBT_PASSWORD='hunter2'").join('\n');
  expect((await libraryWith(fileOf('job.log', log))).report.imported[0].secrets).toEqual(['job.log']);
});

test('a prefix of many stamps is read without endless backtracking', () => {
  const prefix = '1:1:1-11:11x'.repeat(30);
  expect(messagesOf(`${prefix} 05:30:00  Running with dbt=1.9.4\n${prefix}!\n`)).toEqual([
    ['Running with dbt=1.9.4'],
  ]);
});

describe.each(
  Object.entries({
    "Jenkins's times": (text, line) => `14:02:${seconds(line)}  ${text}`,
    'numbers and a space': (text, line) => `${line + 7} ${text}`,
    'numbers aligned to the right': (text, line) => `${String(line + 1).padStart(6)}\t${text}`,
    'numbers and a bar': (text, line) => `${String(line + 95).padStart(3)} | ${text}`,
    'numbers and no gap': (text, line) => `${line + 7}${text}`,
    'numbers on lines of their own': (text, line) => `${line + 1}\n${text}`,
    'numbers and times': (text, line) => `${line + 1} 14:02:${seconds(line)}  ${text}`,
  }),
)('a copy with %s', (_, withMargin) => {
  const colourless = cleanText(plain).replace('  Candidate', '12 rows\n7\n  Candidate');

  test.each([
    ['a console', `$ dbt build\n${plain}`],
    ['a console without colours', `${colourless}\n`],
    ['a debug log', logOf('twin-text')],
    ['a JSON log', logOf('twin-json')],
    ["a container's log", wrap((text) => `dbt-1  | ${text}`)],
  ])('of %s is read as the original, id and all', (_, log) => {
    const copy = wrap(withMargin, log);
    expect(read(copy)).toEqual(read(log));
    expect(read(...copy.match(/.{1,50}/gs))).toEqual(read(log));
  });
});

test('a number that does not count the lines names a process', () => {
  const lines = ['7: 05:30:00  Running with dbt=1.9.4', '8: ready', '7: 05:30:01  One', '7: two'];
  expect(messagesOf(lines.join('\n'))).toEqual([['Running with dbt=1.9.4', 'One\ntwo']]);
});

describe("CloudWatch's CSV export", () => {
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const asNeeded = (text) => (/[",\n]/.test(text) ? quoted(text) : text);
  const exported = (messages, cell = asNeeded, stream = '') =>
    `timestamp,message${stream && ',logStreamName'}\n${messages.map((text, line) => `${milliseconds(line)},${cell(text)}${stream}\n`).join('')}`;
  const lines = plain.trimEnd().split('\n');
  const events = plain.trimEnd().split(/\n(?=.\[0m\d)/);

  test.each([
    ['a row for each line', exported(lines)],
    ['several lines in a row', exported(events)],
    ['a column after the message', exported(events, asNeeded, ',ecs/dbt/1')],
    ['every message quoted', exported(events, quoted)],
    ['line ends in its messages', exported(lines.map((text) => `${text}\n`))],
  ])('with %s has the messages of a plain console', (_, csv) => {
    expect(messagesOf(csv)).toEqual(messagesOf(plain));
  });

  test('of JSON events has their messages', () => {
    const json = logOf('twin-json');
    expect(messagesOf(exported(json.trimEnd().split('\n'), asNeeded, ',ecs/dbt/1'))).toEqual(
      messagesOf(json),
    );
  });

  test('imports under its own name, unlike a table that only quotes dbt', async () => {
    const csv = exported(lines);
    const library = await libraryWith(
      folderOf({
        'log-events-viewer-result.csv': csv,
        'notes.csv': 'id,note\n1,07:00:00  Running with dbt=1.9.4\n',
      }),
    );
    expect(await library.sql('select status, started_at::date::varchar as day from runs')).toEqual([
      { status: 'error', day: '2026-12-04' },
    ]);
    expect(await library.values('select count(*) from results')).toEqual([8]);
  });
});
