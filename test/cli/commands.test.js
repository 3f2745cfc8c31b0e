import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runback } from '../support/cli.js';
import { tempFolder } from '../support/folders.js';
import { fileOf, filesIn, folderOf, formatZip, sampleZip, zipOf } from '../support/library.js';

/** `runback`, on a new library that the environment names. */
function inNewLibrary() {
  const env = { ...process.env, RUNBACK_LIBRARY: join(tempFolder(), 'library') };
  return (...args) => runback(args, { env });
}

test('imports, lists and queries, with data on standard output only', async () => {
  const run = inNewLibrary();
  expect(await run('import', sampleZip)).toEqual({
    status: 0,
    stdout: '',
    stderr: 'Imported sample.zip: 8 runs.\n',
  });

  const listed = JSON.parse((await run('runs', '--json')).stdout);
  const [row] = JSON.parse(
    (await run('sql', '--json', 'from runs order by started_at desc nulls last limit 1')).stdout,
  );
  expect(listed).toHaveLength(8);
  const toMilliseconds = (time) => time.replace(/\d{3}Z$/, 'Z');
  expect(listed[0]).toEqual({
    ...row,
    started_at: toMilliseconds(row.started_at),
    ended_at: toMilliseconds(row.ended_at),
  });

  const failed = await run('runs', '--status', 'error', '--project', 'PedalPoint');
  expect(failed.stdout.trimEnd().split('\n')).toHaveLength(1 + 4);
  expect(
    (await run('sql', '--json', 'select count(*) as n, 9007199254740993 as big from runs')).stdout,
  ).toContain('{"n":8,"big":9007199254740993}');
  expect((await run('sql', '--json', '-- none\nfrom runs where false')).stdout).toBe('[]\n');
});

test('exits 2 when input is refused in whole or in part, and still imports the rest', async () => {
  const run = inNewLibrary();
  const batch = await run('import', '--json', fileOf('bad.zip', 'PK'), 'absent.zip', formatZip('killed'));
  expect(batch.status).toBe(2);
  expect(batch.stderr).toMatch(/absent\.zip does not exist.*bad\.zip is cut short.*Imported killed\.zip/s);
  expect(JSON.parse(batch.stdout)).toMatchObject({ imported: [{ new_runs: 2 }], refused: [{}, {}] });

  const withGap = fileOf(
    'gap.zip',
    zipOf({ ...filesIn(formatZip('midnight')), 'target/manifest.json': '{' }),
  );
  expect(await run('import', withGap)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Left out: gap.zip/target/manifest.json'),
  });
});

test.each([
  [['runs', '--nonsense']],
  [['import']],
  [['rnus']],
  [['sql', 'drop view runs']],
  [['web', '--port', 'x']],
])('%j is bad usage', async (args) => {
  expect(await inNewLibrary()(...args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/\w/),
  });
});

test.each(['web', 'import', 'runs', 'sql', 'archives', 'remove', 'snapshot replay', 'snapshot check'])(
  '%s has --help and --library',
  async (command) => {
    expect(await runback([...command.split(' '), '--help'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('--library'),
    });
  },
);

test("imports a project's folder, following the paths in its dbt_project.yml", async () => {
  const project = {
    'dbt_project.yml': 'name: bakery\nseed-paths: [data]',
    'data/a.csv': 'x',
    'seeds/b.csv': 'yy',
  };
  const files = filesIn(formatZip('twin-text'));
  const run = inNewLibrary();
  expect(await run('import', folderOf({ ...files, ...project }))).toMatchObject({ status: 0 });
  const bytes = files['logs/dbt.log'].length + project['dbt_project.yml'].length + 1;
  expect(JSON.parse((await run('archives', '--json')).stdout)).toMatchObject([{ bytes }]);
});

test('remove erases only with --yes', async () => {
  const run = inNewLibrary();
  await run('import', formatZip('killed'));
  expect((await run('remove', 'killed.zip')).stderr).toBe(
    'With --yes, this erases killed.zip and 2 runs that no other archive holds.\n',
  );
  expect(JSON.parse((await run('archives', '--json')).stdout)).toHaveLength(1);
  await run('remove', 'killed.zip', '--yes');
  expect(JSON.parse((await run('runs', '--json')).stdout)).toEqual([]);
});

test("an archive's text stays text in a terminal and in a spreadsheet", async () => {
  const run = inNewLibrary();
  const query = `select '=1+1' as "@a", -1 as b, 'x,"y"' as c, '' as d, null as e, chr(27) || ']0;title' as f`;
  expect((await run('sql', '--csv', query)).stdout).toMatch(/^'@a,b,c,d,e,f\n'=1\+1,-1,"x,""y""","",,/);
  expect((await run('sql', '--csv', "select '-1.5' as a, '-A1' as b, '+1+1' as c")).stdout).toBe(
    "a,b,c\n-1.5,'-A1,'+1+1\n",
  );
  expect((await run('sql', query)).stdout).toContain('␛]0;title');
});

test('evidence names the options that have no effect', async () => {
  const run = inNewLibrary();
  await run('import', sampleZip);
  const idle = await run('evidence', '--grace', '5', '--sample-of', 'changes', '--out', tempFolder());
  expect(idle).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/--grace has no.*--sample-of and/s),
  });
});
