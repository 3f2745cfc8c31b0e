import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/reference.js';
import { expect, test } from './sample-app.js';

const recorded = JSON.parse(readFileSync(join(root, 'fixtures/sample/expected.json'), 'utf8'));
const realBikes = recorded.at(-1).snapshots['snapshot.pedalpoint.bikes_history'];

async function openTab(app) {
  const { page } = app;
  await app.tab('Snapshots');
  await expect(page.getByRole('region', { name: 'Config' })).toContainText('Rows are matched by bike_id');
  return page;
}

test('the tab shows the comparison that dbt ran, and leads to the first run @desktop', async ({ app }) => {
  const page = await openTab(app);
  const sql = page.getByRole('textbox', { name: 'SQL of the step' });
  await expect(sql).toContainText('snapshotted_data."status" != source_data."status"');
  await page.getByRole('listbox', { name: 'Steps' }).press('ArrowDown');
  await expect(sql).toContainText("'update' as dbt_change_type");

  await app.rows('Runs of this snapshot').filter({ hasText: 'created the table' }).click();
  await expect(app.rows('Steps').last()).toContainText(/Create the table.*6 rows stored/);

  await page.getByRole('combobox', { name: 'Snapshot' }).selectOption('plans_history');
  await page.getByRole('link', { name: 'Example rows' }).click();
  await expect(page.getByText('Made-up rows', { exact: true })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Incoming rows' })).toContainText('plan_code');
});

test('the replay on seeds says what it inferred, and an export makes its ids the real ones @desktop', async ({
  app,
}) => {
  const page = await openTab(app);
  await page.getByRole('link', { name: 'The seeds' }).click();
  await expect(page.getByText("From the archive's seeds")).toBeVisible();
  await expect(page.getByRole('region', { name: 'What Runback inferred' })).toContainText('it is inferred');
  const frames = page.getByRole('tablist', { name: 'Frames' }).getByRole('tab');
  await expect(frames.last()).toHaveAttribute('aria-selected', 'true');

  const path = join(app.folder, 'bikes.csv');
  writeFileSync(path, [realBikes.columns, ...realBikes.rows].join('\n'));
  await app.pick([path], () => page.getByRole('button', { name: 'Take the clocks' }).click());
  const firstId = realBikes.rows[0][realBikes.columns.indexOf('dbt_scd_id')];
  await expect(page.getByText(firstId).last()).toBeVisible();
});

test("a dropped export is replayed under the snapshot's config @desktop", async ({ app }) => {
  const page = await openTab(app);
  const path = join(app.folder, 'bikes-2026-05-01.csv');
  writeFileSync(path, 'bike_id,status,home_station_id\n007,new,1\n');
  await app.drop(path);
  await page.getByRole('dialog').locator('[type=submit]').click();
  await expect(page.getByText('From your file')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Table after the run' })).toContainText('007');
});

test('a dropped scenario opens in the workbench, which names a slip in its config @desktop', async ({
  app,
}) => {
  const page = await openTab(app);
  const starter = join(root, 'fixtures/snapshots/starter.yml');
  await app.drop(starter);
  await expect(page.getByRole('region', { name: 'Incoming rows' })).toContainText('First run');

  // The key's own field would make a list of it.
  const slipped = join(app.folder, 'slipped.yml');
  writeFileSync(slipped, readFileSync(starter, 'utf8').replace('unique_key: id', 'unique_key: id, plan'));
  await app.drop(slipped);
  await expect(page.getByRole('alert')).toContainText(
    /several columns in one text.*write a list: \[id, plan\]/,
  );
});
