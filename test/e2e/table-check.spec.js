import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './sample-app.js';

const HEADER = 'Bike ID;Status;dbt_valid_from;dbt_valid_to';

async function openCheck(app, lines) {
  const { page } = app;
  await app.tab('Snapshots');
  await page.getByRole('link', { name: 'Check the real table' }).click();
  await page.getByRole('button', { name: 'Choose the export…' }).waitFor();
  const path = join(app.folder, 'bikes.csv');
  writeFileSync(path, lines.join('\r\n'));
  await app.drop(path);
  return page;
}

test("a spreadsheet's export is asked about, then checked with the snapshot's config", async ({ app }) => {
  const page = await openCheck(app, [
    HEADER,
    '007;<b>new</b>;01/02/2026 06:00;',
    '007;worn;03/02/2026 06:00;',
    '=1+1;new;01/02/2026 06:00;',
    '=1+1;worn;01/02/2026 06:00;',
    ';lost;01/02/2026 06:00;',
  ]);
  await page.getByRole('button', { name: 'Day first: 1 February 2026' }).click();
  await expect(page.getByRole('heading', { name: '2 faults' })).toBeVisible();

  await page.getByRole('listbox', { name: 'Findings' }).press('ArrowDown');
  await expect(page.getByRole('region', { name: 'Finding' })).toContainText('Test the key for uniqueness');
  await expect(page.getByRole('region', { name: 'Versions of 007' }).getByRole('row').nth(1)).toContainText(
    /one of several open2026-02-01 06:00:00.*<b>new<\/b>/,
  );

  const saved = join(app.folder, 'keys.csv');
  await app.save(saved, () => page.getByRole('button', { name: 'Save the keys as CSV' }).click());
  expect(readFileSync(saved, 'utf8')).toBe("Bike ID\n007\n'=1+1\n");
});

test('an unload gets its names, and a changed setting checks it again @desktop', async ({ app }) => {
  const page = await openCheck(app, [
    'B-1,a\\,b,2026-01-01 06:00:00.000,\\N',
    'B-2,c,2026-03-01 06:00:00.000,\\N',
  ]);
  await page
    .getByRole('textbox', { name: 'Column names' })
    .fill('bike_id, status, dbt_valid_from, dbt_valid_to');
  await page.getByRole('button', { name: 'Use these names' }).click();
  await expect(page.getByRole('heading', { name: 'No faults' })).toBeVisible();

  await page.getByLabel('Exported, UTC').fill('2026-02-01');
  await page.keyboard.press('Enter');
  await expect(app.rows('Findings')).toHaveText([/updated_at in the future/]);
  await expect(app.rows('Keys')).toHaveText(['B-2']);
});
