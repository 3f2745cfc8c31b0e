import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { canLink, tempFolder } from '../../support/folders.js';
import { fileOf, folderOf, libraryAt, openLibrary } from '../../support/library.js';
import { root } from '../../support/reference.js';

const library = libraryAt();
const { lessons } = library.client;
afterAll(library.close);

const SOUND = `lesson: Lockers
steps:
  - title: First
    say: Look.
    scenario:
      config: { strategy: check, unique_key: id, check_cols: all }
      columns: { id: integer, holder: varchar }
      frames:
        - at: 2026-01-01 08:00
          rows: [{ id: 1, holder: "007" }]
    predict:
      ask: Who holds it?
      answer: { sql: select holder from snapshot }
  - title: Second
    say: Change it.
    change:
      ask: Store nothing.
      goal: { answer: opened, is: 0, hint: Remove the row. }
      solution: { say: Remove it., frames: [{ at: 2026-01-01 08:00, rows: [] }] }
`;
const ROWS = 'rows: [{ id: 1, holder: "007" }]';
const ANSWER = 'answer: { sql: select holder from snapshot }';

const labStep = (lab, answer) => `    ${lab}\n    predict: { ask: What?, answer: ${answer} }`;

const solve = (path) => lessons.solve({ lesson: { path } });

test.each([
  ['broken YAML', ['ask: Who holds it?', 'ask: Who: holds it?'], 12, /not valid YAML/],
  ['a tab', ['    say: Look.', '\tsay: Look.'], 4, /Tabs/],
  ['an unknown anchor', [ANSWER, 'answer: *gone'], 13, /No anchor &gone/],
  ['a misspelt key', ['    predict:', '    perdict:'], 11, /"perdict" is not a key/],
  ['a missing key', ['    say: Change it.\n', ''], 14, /"say" is missing/],
  ['a bad clock', ['- at: 2026-01-01 08:00', '- at: tomorrow'], 9, /Write the time of the run/],
  ['a clock that does not exist', ['- at: 2026-01-01 08:00', '- at: 2026-13-01 08:00'], 9, /not a real time/],
  ['a value of the wrong type', ['id: 1,', 'id: one,'], 10, /one/],
  ['a misspelt setting', ['all }', 'all, hard_delete: invalidate }'], 6, /"hard_delete" is none of/],
  ['a misspelt strategy', ['strategy: check', 'strategy: chek'], 6, /timestamp or check/],
  ['a run that fails unasked', ['unique_key: id', 'unique_key: di'], 5, /"di".*"answer: outcome"/],
  [
    'a command that fails unasked',
    [/ {4}scenario:.*/s, labStep('jinja: { files: { models/a.sql: "{{ 1" } }', 'parse')],
    5,
    /fails in the parse phase.*"answer: stops"/,
  ],
  [
    'a statement that fails unasked',
    [/ {4}scenario:.*/s, labStep('external: { script: "lst @s; select 1" }', 'result')],
    5,
    /Line 1 fails/,
  ],
  ['a table that does not exist', ['from snapshot', 'from lockers'], 13, /only tables here/],
  ['a frame too many', ['    predict:', '    frame: 2\n    predict:'], 11, /only 1 frame/],
  ['a probe for something else', [ANSWER, 'answer: parse'], 13, /About a scenario/],
  ['an inherited name as a probe', [ANSWER, 'answer: constructor'], 13, /About a scenario/],
  ['a query that fails', ['select holder', 'select owner'], 13, /owner/],
  [
    'a query that reads a file',
    ['holder from snapshot', "* from read_text('lockers.lesson.yml')"],
    13,
    /disabled|Permission/,
  ],
  ['choices without the answer', [ANSWER, `${ANSWER}\n      choices: [Al, Bea]`], 14, /`007`, is not among/],
  [
    'a wrong choice with no reason',
    [ANSWER, 'choices:\n        - { is: a, right: true }\n        - b'],
    15,
    /"why"/,
  ],
  ['a repeated title', ['title: Second', 'title: First'], 14, /earlier step/],
  ['a solution that fails', ['is: 0', 'is: 5'], 19, /does not meet the goal/],
  ['a solution that breaks the rule', ['      goal:', '      keep: rows\n      goal:'], 20, /rules out/],
  ['a goal that is met already', ['answer: opened', 'answer: closed'], 18, /met before/],
  ['a missing file', [ROWS, 'file: gone.csv'], 10, /gone.csv is not in the lesson's folder/],
  ['a file outside', [ROWS, 'file: ../rows.csv'], 10, /outside the lesson's own folder/],
  [
    'an archive outside',
    ['steps:', `archive: ${join(root, 'fixtures/sample/sample.zip')}\nsteps:`],
    2,
    /outside/,
  ],
  ['a run without an archive', ['    say: Change it.', '    say: Change it.\n    run: 1'], 16, /"archive"/],
])('%s is reported with its line', async (_, [from, to], line, message) => {
  const { mistakes } = await solve(fileOf('lockers.lesson.yml', SOUND.replace(from, to)));
  expect(mistakes[0]).toEqual({ line, message: expect.stringMatching(message) });
});

test.runIf(canLink)('a link cannot lead out of the folder', async () => {
  const folder = folderOf({ 'a.lesson.yml': SOUND.replace(ROWS, 'file: rows.csv') });
  symlinkSync(fileOf('rows.csv', 'id,holder\n1,Al\n'), join(folder, 'rows.csv'));
  expect((await solve(join(folder, 'a.lesson.yml'))).mistakes[0].message).toMatch(/outside/);
});

test('anchors that multiply are a mistake, not a hang', async () => {
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  const { mistakes } = await solve(fileOf('a.lesson.yml', `a0: &a0 [x]\n${levels.join('\n')}\n${SOUND}`));
  expect(mistakes[0].message).toMatch(/anchors/);
});

test('a lesson is found however it was saved, and dbt files are left to the import', async () => {
  const windows = `\ufeff${SOUND.replaceAll('\n', '\r\n')}`;
  const paths = [
    fileOf('lockers.lesson (1).YAML', windows),
    fileOf('lockers.lesson.yml.txt', Buffer.from(windows, 'utf16le')),
    folderOf({ 'a.lesson.yml': SOUND, '._a.lesson.yml': '\0' }),
  ];
  expect((await lessons.add({ paths })).map(({ title }) => title)).toEqual(['Lockers', 'Lockers', 'Lockers']);
  expect((await lessons.list()).filter(({ isBuiltIn }) => !isBuiltIn)).toHaveLength(1);
  const others = [
    join(root, 'fixtures/snapshots/starter.yml'),
    folderOf({ 'dbt_project.yml': '', 'a.lesson.yml': SOUND }),
  ];
  expect(await lessons.add({ paths: others })).toEqual([]);
});

test('the example in the manual is a sound lesson', async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync(join(root, 'docs/lesson-files.md'), 'utf8'));
  expect((await solve(fileOf('example.lesson.yml', example))).steps[0].findings[0].values).toEqual([
    'missed',
  ]);
});

test("a learner's query may end in a semicolon or a comment, and changes nothing", async () => {
  const { input } = (await solve(fileOf('a.lesson.yml', SOUND))).lesson.steps[0].subject;
  await expect(lessons.query({ input, sql: 'drop view snapshot' })).rejects.toThrow(/one select/);
  await expect(lessons.query({ input, sql: 'from range(20000)' })).rejects.toThrow(/at most 10,000/);
  for (const end of ['', ';\n', ' -- mine', '; -- mine\n'])
    expect((await lessons.query({ input, sql: `SELECT holder FROM snapshot${end}` })).rows).toEqual([
      ['007'],
    ]);
});

test('lessons open in a read-only library, whose folder and journal stay as they were', async () => {
  const folder = tempFolder();
  const writer = libraryAt({ library: folder });
  await writer.client.lessons.list();
  await writer.close();
  const contents = () => [
    readdirSync(folder, { recursive: true }).sort(),
    readFileSync(join(folder, 'journal.jsonl'), 'utf8'),
  ];
  const before = contents();
  const { client } = openLibrary({ library: folder, readOnly: true });
  const head = await client.integrity.head();

  const opened = await client.lessons.open({ id: 'messages' });
  expect(opened.steps.some(({ recorded }) => Object.keys(recorded?.files ?? {}).length > 0)).toBe(true);
  expect(await client.lessons.open({ id: 'messages' })).toEqual(opened);
  expect((await client.lessons.open({ id: 'three-branches' })).steps).toHaveLength(4);
  const [{ id }] = await client.lessons.add({ paths: [fileOf('a.lesson.yml', SOUND)] });
  expect((await client.lessons.open({ id })).title).toBe('Lockers');

  expect(await client.integrity.head()).toEqual(head);
  expect(contents()).toEqual(before);
});
