import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runback } from '../support/cli.js';
import { tempFolder } from '../support/folders.js';
import { BY_TIME, scenarioOf } from '../support/replay.js';

const OLD = '2026-03-01 00:00:00';
const simple = scenarioOf(
  {},
  [[1, 'Ada', OLD]],
  [
    [1, 'Ada L', OLD],
    [2, '=1+1\u001b[2J', OLD],
  ],
);

function replay(scenario, args = [], folder = tempFolder()) {
  writeFileSync(join(folder, 's.json'), `\ufeff${JSON.stringify(scenario)}`);
  const env = { ...process.env, RUNBACK_LIBRARY: join(folder, 'library') };
  return runback(['snapshot', 'replay', 's.json', ...args], { cwd: folder, env });
}

test('it explains each frame and prints the last table, without a library', async () => {
  const folder = tempFolder();
  const { status, stdout } = await replay(simple, [], folder);
  expect(status).toBe(0);
  expect(stdout).toContain('Frame 2, 2026-03-11 06:00:00: 1 new, 1 changed but missed; 1 opened, 0 closed');
  expect(stdout).toContain('Fix: Use the check strategy.');
  expect(stdout).toContain('=1+1␛[2J');
  expect(existsSync(join(folder, 'library'))).toBe(false);
});

test('--json prints every frame, and a failed run is a result and not an error', async () => {
  const scenario = scenarioOf(
    {},
    { rows: [], config: { strategy: 'timestamp' } },
    { rows: [[1, 'Ada', OLD]], config: BY_TIME },
  );
  const { status, stdout } = await replay(scenario, ['--json']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout).frames).toEqual([
    { status: 'error', error: expect.stringContaining('unique_key'), columns: [], rows: [] },
    {
      status: 'success',
      columns: ['id', 'name', 'updated_at', 'dbt_scd_id', 'dbt_updated_at', 'dbt_valid_from', 'dbt_valid_to'],
      rows: [['1', 'Ada', OLD, expect.stringMatching(/^[0-9a-f]{32}$/), OLD, OLD, null]],
    },
  ]);
});

test('a table written as Parquet can start the next replay, and in CSV a formula stays text', async () => {
  const folder = tempFolder();
  await replay(simple, ['--out', 'table.parquet'], folder);
  const next = { ...scenarioOf({}, [[1, 'Ada K', '2026-03-05']]), start: 'table.parquet' };
  expect(await replay(next, ['--out', 'table.csv'], folder)).toEqual({ status: 0, stdout: '', stderr: '' });
  const lines = readFileSync(join(folder, 'table.csv'), 'utf8').trim().split('\n');
  expect(lines.map((line) => line.split(',')[1]).sort()).toEqual(["'=1+1\u001b[2J", 'Ada', 'Ada K', 'name']);
});

const byCheck = (file, more) => ({
  config: { strategy: 'check', unique_key: 'id', check_cols: 'all' },
  frames: [file].flat().map((name, index) => ({ at: `2026-03-1${index}`, file: name })),
  ...more,
});

test('a table written as CSV starts the next replay unchanged, and --out spares the inputs', async () => {
  const folder = tempFolder();
  const source = "id,v\n@2,=b\n3,'=b\n4,'tis\n";
  writeFileSync(join(folder, 'a.csv'), source);
  await replay(byCheck('a.csv'), ['--out', 'table.csv'], folder);
  const next = byCheck('a.csv', { start: 'table.csv' });
  const { rows } = JSON.parse((await replay(next, ['--json'], folder)).stdout).frames[0];
  expect(rows.map(([id, v]) => `${id},${v}`)).toEqual(["3,'=b", "4,'tis", '@2,=b']);
  for (const out of ['./a.csv', 'table.csv'])
    expect((await replay(next, ['--out', out], folder)).stderr).toContain('a file that this replay reads');
  expect(readFileSync(join(folder, 'a.csv'), 'utf8')).toBe(source);
});

test("a CSV is not rounded to a Parquet frame's type, and an adapter's case does not matter", async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'a.csv'), 'id,v\n1,10\n');
  await replay(byCheck('a.csv'), ['--out', 'a.parquet'], folder);
  writeFileSync(join(folder, 'b.csv'), 'id,v\n1,10.4\n');
  const { stderr } = await replay(byCheck(['a.parquet', 'b.csv']), [], folder);
  expect(stderr).toMatch(/b\.csv, data row 1, column v.*"10\.4" would be rounded/);
  const { stdout } = await replay(byCheck('a.csv', { adapter: 'Snowflake' }), ['--json'], folder);
  expect(JSON.parse(stdout).frames[0].columns).toContain('DBT_SCD_ID');
});

test("a scenario's SQL can neither read a file nor write to --out", async () => {
  const folder = tempFolder();
  const out = join(folder, 'out.csv');
  writeFileSync(out, 'as it was');
  for (const unique_key of [
    `(select content from read_text('${out}'))`,
    `1) as a; copy (select 1) to '${out}'; select (1`,
  ]) {
    const { status, stderr } = await replay(
      { ...simple, config: { ...BY_TIME, unique_key } },
      ['--out', out],
      folder,
    );
    expect(readFileSync(out, 'utf8')).toBe('as it was');
    expect(`${status} ${stderr}`).toMatch(/^2 .*(cannot reach files|more than one statement)/s);
  }
});

test.each([
  [
    scenarioOf({}, [['one', 'Ada', OLD]]),
    [],
    /Frame 1, row 1, column id: "one" is not a value of type INTEGER/,
  ],
  [scenarioOf({}, [[1, 'Ada', '01/02/26']]), [], /column updated_at: "01\/02\/26" is ambiguous/],
  [{ ...simple, columns: { id: 'integer' } }, [], /Frame 1, row 1 has a value for "name"/],
  [{ ...simple, columns: { id: 'integre' } }, [], /column id has the unknown type "integre"/],
  [{ ...simple, frames: [{ at: '2026-02-30', rows: [] }] }, [], /2026-02-30 is not a real time/],
  [{ ...simple, frames: [{ at: '2026-03-01', file: 'gone.csv' }] }, [], /gone\.csv was not found/],
  [simple, ['--out', 'table.xlsx'], /End the name with \.parquet or \.csv/],
  [simple, ['--out', 'no/table.csv'], /no\/table\.csv cannot be written/],
])('bad input %# exits 2 and says what to do', async (scenario, args, message) => {
  expect(await replay(scenario, args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
