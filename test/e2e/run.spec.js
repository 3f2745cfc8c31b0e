import { expect, test } from './sample-app.js';

test('Summary leads with what failed, and links to its phases and SQL @desktop', async ({ app }) => {
  const { page } = app;
  await expect(page.getByText('DuckDB ran this, not Snowflake')).toBeVisible();
  const first = page.getByRole('article').first();
  await expect(first).toContainText("Could not convert string 'offline'");
  await first.getByRole('link', { name: 'stg_dock_readings' }).click();
  await page.getByRole('button', { name: 'Log lines' }).click();

  await expect(app.rows('Events of the compile phase').first()).toContainText('Began running node');
  await expect(app.rows('Events of the run phase').first()).toContainText('Began executing node');
  await expect(page.getByRole('region', { name: 'Source' })).toContainText(
    '{{ config(materialized="table") }}',
  );
  await expect(page.getByRole('region', { name: 'Compiled SQL' })).not.toContainText('{{');
  await expect(page.getByRole('region', { name: 'Run SQL' })).toContainText(/create\s+table/);

  await page.getByRole('button', { name: 'Back' }).click();
  await expect(first).toBeVisible();
});

test('Phases shows a message once in parse and again in compile @desktop', async ({ app }) => {
  const { page } = app;
  await app.tab('Phases');
  await page.getByRole('link', { name: /^Parse/ }).click();
  await expect(
    app.rows('Events of the parse phase').filter({ hasText: 'fct_rides: rendering (execute is False)' }),
  ).toHaveCount(1);
  await page.getByRole('searchbox', { name: 'Find a node' }).fill('model fct_rides');
  await expect(app.rows('Nodes')).toHaveCount(1);
  await app.rows('Nodes').click();
  await page.getByRole('button', { name: 'Log lines' }).click();
  await expect(
    app.rows('Events of the compile phase').filter({ hasText: 'fct_rides: rendering (execute is True)' }),
  ).toHaveCount(1);

  await app.tab('Log');
  await expect(page.getByRole('button', { name: 'Only fct_rides' })).toBeVisible();
  await page.getByRole('searchbox', { name: 'Search the log' }).fill('EXECUTE IS');
  await expect(app.rows('Log')).toHaveCount(1);

  await page.getByRole('button', { name: 'Only fct_rides' }).click();
  await expect(app.rows('Log')).toHaveCount(4);
  await page.getByRole('combobox', { name: 'Thread' }).selectOption('MainThread');
  await expect(app.rows('Log')).toHaveText([/is False/, /is False/]);
  await page.getByRole('textbox', { name: 'From' }).fill('06:00:10');
  await expect(app.rows('Log')).toHaveCount(0);
});

test('Runs filters, and a run that failed to parse shows the error from its log @desktop', async ({
  app,
}) => {
  const { page } = app;
  await app.screen('Runs');
  await page.getByRole('combobox', { name: 'Command' }).selectOption('build');
  await page.getByRole('combobox', { name: 'Status' }).selectOption('error');
  await expect(app.rows('Runs')).toHaveCount(4);
  await page.getByRole('listbox', { name: 'Runs' }).press('End');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('article', { name: 'What stopped dbt' })).toContainText(
    /parse phase.*Compilation Error/s,
  );
});

test('Ctrl+K finds a node, and Files shows what the archive holds @desktop', async ({ app }) => {
  const { page } = app;
  await page.keyboard.press('Control+k');
  await page.keyboard.type('audit');
  await expect(app.rows('Found').first()).toContainText('Go to Audit');
  // In one go, so that Enter comes before the engine's answer.
  await page.getByRole('combobox', { name: /^Find a run/ }).evaluate((input) => {
    input.select();
    document.execCommand('insertText', false, 'daily_rev');
    input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
  });
  await expect(page.getByRole('heading', { name: 'daily_revenue' })).toBeVisible();

  await app.tab('Files');
  await page.getByRole('searchbox', { name: 'Find a file' }).fill('seeds/raw_bikes');
  await expect(app.rows('Files').first()).toContainText('raw_bikes.csv');
  await app.rows('Files').first().click();
  await expect(page.getByRole('region', { name: 'File', exact: true })).toContainText('B-106');
});
