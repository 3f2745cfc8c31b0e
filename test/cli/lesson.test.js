import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runback } from '../support/cli.js';
import { folderOf } from '../support/library.js';

const LESSON = `lesson: Sums
steps:
  - title: One row
    say: Look.
    scenario:
      config: { strategy: timestamp, unique_key: id, updated_at: day }
      columns: { id: integer, note: varchar, day: date }
      frames: [{ at: 2026-01-02, rows: [{ id: 1, note: "=1+1 | <b>", day: 2026-01-01 }] }]
    predict: { ask: How many open?, answer: opened }
`;

test('it writes the key and the tables, in which text stays text, and leaves the library alone', async () => {
  const cwd = folderOf({ 'sums.lesson.yml': LESSON });
  const env = { ...process.env, RUNBACK_LIBRARY: join(cwd, 'library') };
  const outputs = ['--key', 'key.html', '--worksheet', 'sheet.md', '--csv', 'csv', '--markdown', 'tables.md'];
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  expect(await runback(['lesson', 'sums.lesson.yml', ...outputs], { cwd, env })).toMatchObject({
    status: 0,
    stdout: 'Sums: 1 step, no mistakes.\n',
  });
  expect(read('key.html')).toContain('Answer: <code>1</code>');
  expect(read('key.html')).toContain('<td>=1+1 | &#60;b&#62;</td>');
  expect(read('sheet.md')).not.toContain('Snapshot after');
  expect(read('csv/step-1-source-at-run-1.csv')).toBe("id,note,day\n1,'=1+1 | <b>,2026-01-01\n");
  expect(read('tables.md')).toContain('| 1 | =1+1 \\| \\<b\\> | 2026-01-01 |');
  expect(existsSync(env.RUNBACK_LIBRARY)).toBe(false);
});

test('a mistake exits 1, and bad usage 2', async () => {
  const cwd = folderOf({ 'sums.lesson.yml': LESSON.replace('say: Look.', 'say: [Look]') });
  const mistaken = await runback(['lesson', 'sums.lesson.yml'], { cwd });
  expect(mistaken).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^sums.lesson.yml, line 4: "say" must be text/),
  });
  expect((await runback(['lesson', 'sums.lesson.yml', '--key', 'sums.lesson.yml'], { cwd })).status).toBe(2);
});

test('two handouts cannot share a file', async () => {
  const args = ['lesson', 'three-branches', '--key', 'a.md', '--worksheet', './a.md'];
  expect(await runback(args, { cwd: folderOf({}) })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is named for two handouts'),
  });
});
