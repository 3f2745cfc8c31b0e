import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/reference.js';
import { expect, test } from './sample-app.js';

test.beforeEach(async ({ app }) => {
  await app.tab('Log');
});

test('a message says why it printed, and leads to its line and file @desktop', async ({ app }) => {
  const { page } = app;
  await page.getByRole('button', { name: 'Project messages' }).click();
  await app.rows('Log').filter({ hasText: 'Found plan codes' }).click();
  const why = page.getByRole('region', { name: 'Why this printed' });
  await expect(why).toContainText(/Kept out of the parse by execute\s*inferred/);

  await why.getByRole('button', { name: 'macros/plan_codes.sql:10' }).click();
  await page.getByRole('link', { name: 'Open the file at line 10' }).click();
  await expect(
    page.getByRole('region', { name: 'File', exact: true }).locator('.cm-markedLine'),
  ).toContainText('Found plan codes');
  const saved = join(app.folder, 'saved.sql');
  await app.save(saved, () => page.getByRole('button', { name: 'Save', exact: true }).click());
  expect(readFileSync(saved)).toEqual(
    readFileSync(join(root, 'fixtures/sample/project/macros/plan_codes.sql')),
  );

  await app.tab('Phases');
  await page.getByRole('link', { name: /^Parse/ }).click();
  await expect(page.getByRole('region', { name: 'How dbt parsed' })).toContainText(
    /Full parse.*saved manifest not found/,
  );
  await app.rows('Events of the parse phase').filter({ hasText: 'fct_rides: rendering' }).click();
  await expect(page.getByRole('dialog')).toContainText('Printed twice');
  await page.getByRole('button', { name: 'fct_rides.sql:9' }).click();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toContainText('Printed twice');
});

test('the log is walked by keyboard, filtered, and searched by pattern in every run @desktop', async ({
  app,
}) => {
  const { page } = app;
  const log = page.getByRole('listbox', { name: 'Log', exact: true });
  const selected = log.getByRole('option', { selected: true });
  await app.rows('Log').first().waitFor();
  await log.press('End');
  await expect(selected).toContainText('Flushing usage events');
  await expect(selected).toBeInViewport();
  await log.press('e');
  await expect(selected).toContainText('Error in model stg_dock_readings');
  await expect(selected).toBeInViewport();

  await page.getByRole('combobox', { name: 'Node' }).fill('fct_rides');
  await page.locator('datalist option[value="model.pedalpoint.fct_rides"]').waitFor({ state: 'attached' });
  await page.keyboard.press('Enter');
  await expect(app.rows('Log').first()).toContainText('Began running node model.pedalpoint.fct_rides');
  await page.getByRole('button', { name: 'Clear' }).click();

  const search = page.getByRole('searchbox', { name: 'Search the log' });
  await search.fill('Flushing usage events');
  await expect(app.rows('Log')).toHaveCount(1);
  await page.getByRole('combobox', { name: 'Level' }).selectOption('info');
  await expect(page.getByRole('main')).toContainText(/No event matches\s*Clear a filter to see more/);
  await page.getByRole('button', { name: 'Clear' }).click();

  await page.getByRole('button', { name: 'Search by regular expression' }).click();
  await search.fill('(fail');
  await expect(page.getByRole('alert')).toContainText('The pattern cannot be read');
  await search.fill(String.raw`of \d+ FAIL \d`);
  await page.getByRole('button', { name: 'All runs' }).click();
  await app.rows('Runs with a match').click();
  await expect(app.rows('Log')).toHaveText([/FAIL 1 unique_stg_rides_ride_id/]);
  await expect(page.getByRole('listbox', { name: 'Runs with a match' })).toBeFocused();
});

test('a list whose later page fails says so, and shows no blank rows @desktop', async ({ app }) => {
  const { page } = app;
  await app.rows('Log').first().waitFor();
  await page.evaluate(() => {
    const send = MessagePort.prototype.postMessage;
    MessagePort.prototype.postMessage = function (message, ...rest) {
      const spoilt = message?.replace?.(/"offset":[1-9]\d*/, '"offset":-1');
      return send.call(this, spoilt ?? message, ...rest);
    };
  });
  await page.getByRole('listbox', { name: 'Log', exact: true }).press('End');
  await expect(page.getByRole('alert')).toContainText(/offset|valid/i);
  await expect(app.rows('Log')).toHaveCount(0);
});
