import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { runback } from '../support/cli.js';
import { root } from '../support/reference.js';
import { expect, test } from './app.js';

const sampleZip = join(root, 'fixtures/sample/sample.zip');
const formatZip = (name) => join(root, `fixtures/formats/${name}.zip`);
const report = (page) => page.getByRole('region', { name: 'Import report' });
const heading = (page) => page.getByRole('heading', { level: 1 });

test('a dropped zip opens on its newest run, is there after a restart, and adds nothing twice', async ({
  app,
}) => {
  let page = await app.start();
  await expect(heading(page)).toHaveText('Drop a dbt run here');
  await app.drop(sampleZip);
  await expect(page.getByRole('region', { name: 'Importing' }).getByRole('progressbar')).toBeVisible();
  await expect(report(page)).toContainText('Imported sample.zip: 8 runs.');
  await expect(page.getByRole('heading', { name: '1 node failed, and 3 were skipped' })).toBeVisible();

  page = await app.start();
  await app.screen('Runs');
  await expect(app.rows('Runs')).toHaveCount(8);
  await app.drop(sampleZip);
  await expect(report(page)).toContainText('Skipped sample.zip: it is already in the library.');
  await app.screen('Runs');
  await expect(app.rows('Runs')).toHaveCount(8);
});

test('a zip opens from the command line, and from the Open dialog', async ({ app }) => {
  const page = await app.start(formatZip('freshness'));
  await expect(heading(page)).toHaveText('dbt source freshness');
  await app.pick([formatZip('run-operation')], () => page.getByRole('button', { name: 'Open…' }).click());
  await expect(heading(page)).toHaveText('dbt run-operation');
});

test('a manifest or a console alone says what is missing or faulty in it @desktop', async ({ app }) => {
  const path = join(app.folder, 'manifest.json');
  const [, newest] = Object.entries(unzipSync(readFileSync(sampleZip))).findLast(([name]) =>
    name.endsWith('.zip'),
  );
  const manifest = JSON.parse(strFromU8(unzipSync(newest)['target/manifest.json']));
  manifest.nodes['snapshot.pedalpoint.bikes_history'].config.unique_key = 'bike_id, status';
  writeFileSync(path, JSON.stringify(manifest));
  const page = await app.start(path);
  await expect(page.getByRole('main')).toContainText('For its results, drop its run_results.json');
  await expect(page.getByRole('button', { name: 'Save report' })).toHaveCount(0);

  await app.tab('Snapshots');
  const config = page.getByRole('region', { name: 'Config' });
  await expect(config.locator('.tone-warn')).toHaveText(/several columns in one text.*\[bike_id, status\]/);
  await page.getByRole('combobox', { name: 'Snapshot' }).selectOption('plans_history');
  await expect(config).toContainText('Rows are matched by plan_code');
  await expect(config.locator('.tone-warn')).toHaveCount(0);

  await app.tab('Phases');
  await expect(page.getByText('no record in this run')).toBeVisible();

  await app.tab('Summary');
  await page.getByRole('link', { name: 'Browse the project in the catalog' }).click();
  await expect(heading(page)).toHaveText('Catalog');
  await app.screen('Audit');
  await page.getByRole('link', { name: 'Completeness' }).click();
  await page.getByRole('button', { name: /^Runs/ }).click();
  await expect(page.getByRole('complementary', { name: 'Details' })).toContainText('Unknown command');
  await app.screen('Runs');

  await app.drop(formatZip('console-info'));
  await expect(page).toHaveURL(/runs\/derived-/);
  await app.tab('Log');
  await page.getByRole('searchbox', { name: 'Search the log' }).fill('Running with dbt');
  const count = page.getByRole('status').filter({ hasText: '1 event' });
  await expect(count).toHaveText(/^1 event/);
  await page.getByRole('combobox', { name: 'Level' }).selectOption('error');
  await expect(count).toHaveText(/^This log records no levels · 1 event/);
  await expect(app.rows('Log')).toHaveText([/Running with dbt/]);
});

test('a dropped folder opens, and a killed run shows what never finished', async ({ app }) => {
  const folder = join(app.folder, 'bakery');
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(formatZip('killed'))))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  const page = await app.start();
  await app.drop(folder);
  await expect(page.getByRole('heading', { name: 'The log does not say how this run ended' })).toBeVisible();
  await expect(page.getByRole('article')).toHaveAccessibleName('proofing');
});

test('a bad file is named with its cause, and the good one beside it opens @web', async ({ app }) => {
  const cut = join(app.folder, 'cut.zip');
  writeFileSync(cut, readFileSync(sampleZip).subarray(0, 9000));
  const page = await app.start();
  await app.drop(cut, formatZip('midnight'));
  await expect(report(page)).toContainText('1 archive imported, 0 skipped, 1 refused.');
  await expect(report(page).getByRole('alert')).toContainText('cut.zip is cut short');
  await expect(heading(page)).toHaveText(/^dbt /);

  // An import that is still running leaves another's refusal on screen.
  await app.drop(sampleZip);
  await app.drop(cut);
  await expect(page.getByRole('region', { name: 'Importing' })).toHaveCount(0);
  await expect(report(page).getByRole('alert')).toContainText('cut.zip is cut short');
});

test('a command works while the app is open, and the window shows what it imports @desktop', async ({
  app,
}) => {
  const page = await app.start();
  await expect(heading(page)).toHaveText('Drop a dbt run here');
  expect(await runback(['import', '--library', app.library, formatZip('rotated')])).toMatchObject({
    status: 0,
  });
  await expect(app.rows('Runs')).toHaveCount(3);
});

test('an archive is removed after its runs are shown, and another library opens', async ({ app }) => {
  const page = await app.start(formatZip('daily-1'), formatZip('daily-2'));
  await expect(heading(page)).toHaveText(/^dbt /);
  await app.screen('Library');
  await page.getByRole('button', { name: 'Remove daily-2.zip' }).click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveCount(1);
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Archives' }).getByRole('row')).toHaveCount(1 + 1);
  await app.screen('SQL');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.getByText('Times are in UTC')).toBeVisible();

  await app.screen('Library');
  await page.getByRole('button', { name: 'Open another library…' }).click();
  await page.getByRole('textbox', { name: 'Folder' }).fill(join(app.folder, 'second'));
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'The library is empty' })).toBeVisible();
  await expect(page.getByText(join(app.folder, 'second'))).toBeVisible();
  await app.screen('SQL');
  await expect(page.getByRole('heading', { name: 'Query your runs' })).toBeVisible();
});

test('projects are split, renamed and merged @desktop', async ({ app }) => {
  const page = await app.start(sampleZip);
  await page.getByRole('link', { name: 'pedalpoint', exact: true }).click();
  await page.getByRole('combobox', { name: 'Status' }).selectOption('error');
  await page.getByRole('button', { name: 'Split off…' }).click();
  await page.getByRole('textbox', { name: 'Name of the new project' }).fill('broken');
  await page.keyboard.press('Enter');
  await expect(app.rows('Runs').filter({ hasText: 'broken' })).toHaveCount(4);

  await app.screen('Library');
  const projects = page.getByRole('region', { name: 'Projects' }).getByRole('row');
  await projects.filter({ hasText: 'pedalpoint' }).getByRole('button', { name: 'Rename…' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Bikes');
  await page.keyboard.press('Enter');
  await projects.filter({ hasText: 'broken' }).getByRole('button', { name: 'Merge…' }).click();
  await page.getByRole('button', { name: 'Merge', exact: true }).click();
  await expect(projects).toHaveText([/Bikes.*8 runs/]);

  // The address of a project that has gone does not pass for "Any project".
  await page.evaluate(() => location.assign('#/runs?projectId=gone'));
  await expect(page.getByRole('combobox', { name: 'Project' })).toHaveValue('gone');
});

test('a dead engine is restarted, and the window says so @desktop', async ({ app }) => {
  const page = await app.start(sampleZip);
  await expect(heading(page)).toHaveText('dbt build');
  process.kill(JSON.parse(readFileSync(join(app.library, 'holder.json'), 'utf8')).pid, 'SIGKILL');
  await expect(page.getByText('engine stopped and has been restarted')).toBeVisible();
  await app.screen('Runs');
  await expect(app.rows('Runs')).toHaveCount(8);
});

test('a temporary library is gone after exit', async ({ app }) => {
  const page = await app.start('--temporary', formatZip('midnight'));
  await expect(page.getByText('Temporary library')).toBeVisible();
  await expect(heading(page)).toHaveText(/^dbt /);
  await app.screen('Library');
  const folder = await page.getByText(/runback-library-/).innerText();
  expect(readFileSync(join(folder, 'journal.jsonl'), 'utf8')).toContain('midnight.zip');
  await app.stop();
  expect(() => readFileSync(join(folder, 'journal.jsonl'))).toThrow('ENOENT');
});
