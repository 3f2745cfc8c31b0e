import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './sample-app.js';

test('Summary answers the questions about a failure, and saves a masked report @desktop', async ({ app }) => {
  const { page } = app;
  const answer = page.getByRole('tabpanel');
  const ask = (name) => page.getByRole('tab', { name }).click();

  await expect(answer.locator('.cm-markedLine')).toContainText('cast(bikes_docked as integer)');
  await ask('Affected');
  await expect(answer.getByRole('region', { name: 'Exposures downstream' })).toContainText(
    'depot@example.com',
  );
  await page.keyboard.press('ArrowRight');
  await expect(answer.getByRole('region', { name: 'Built by this run' })).toContainText('fct_rides');
  await ask('Changes');
  await expect(answer.getByRole('combobox')).toContainText('2026-12-16 06:00');
  await ask('Rerun');
  await expect(answer).toContainText("ARGS = 'build --select stg_dock_readings+ --target prod';");

  await ask('History');
  await expect(answer).toContainText('It had not failed before');
  await page.getByRole('article', { name: 'stg_dock_readings' }).press('ArrowDown');
  await expect(answer).toContainText('It had not warned or failed before');

  const path = join(app.folder, 'report.html');
  await app.save(path, () => page.getByRole('button', { name: 'Save report' }).click());
  const report = readFileSync(path, 'utf8');
  expect(report).toContain('Could not convert string');
  expect(report).not.toContain('offline');
});
