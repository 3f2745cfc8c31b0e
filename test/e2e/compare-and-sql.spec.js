import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SQL_EXAMPLES } from '../../shared/sql-examples.ts';
import { test as testAlone } from './app.js';
import { expect, test } from './sample-app.js';

test("Compare leads from a failure to its edit, and on to a column's lineage @desktop", async ({ app }) => {
  const { page } = app;
  await app.screen('Compare');
  await expect(page.getByRole('region', { name: 'From' })).toContainText('2026-12-16 06:00:04');
  for (const [side, time] of [
    ['From', '09:20:31'],
    ['To', '09:47:52'],
  ]) {
    await page
      .getByRole('region', { name: side, exact: true })
      .getByRole('button', { name: 'Choose' })
      .click();
    await app.rows('Runs to choose from').filter({ hasText: time }).click();
    await expect(page.getByRole('region', { name: side, exact: true })).toContainText(time);
  }
  await page.getByRole('link', { name: /^Status/ }).click();
  await expect(app.rows('Status').first()).toContainText('success → error');
  const node = page.getByRole('region', { name: 'Selected node' });
  await expect(node).toContainText('as average_minutes');
  await expect(node.getByRole('region', { name: 'Downstream' })).toContainText('morning_operations');

  await node.getByRole('link', { name: 'Catalog' }).click();
  await page.evaluate(() => {
    location.hash += '&column=station_name';
  });
  const lineage = page.getByRole('region', { name: 'Column lineage' });
  await expect(lineage).toContainText('station_traffic.station_name is copied from 1 column');
  await lineage.getByTitle(/^stg_stations\.station_name/).click();
  await expect(lineage).toContainText('stg_stations.station_name is');
});

testAlone(
  'SQL completes, pages, sorts, exports, saves and cancels, and reads only the views',
  async ({ app }) => {
    const page = await app.start();
    await app.screen('SQL');
    const editor = page.getByRole('textbox', { name: 'Query' });
    const grid = page.getByRole('grid', { name: 'Result' });
    const run = async (sql) => {
      await editor.fill(sql);
      await editor.press('Control+Enter');
    };

    await editor.fill('from runs select ');
    await editor.pressSequentially('dbt_v');
    // The first Tab comes before the list can take it.
    await expect(async () => {
      await editor.press('Tab');
      await expect(editor).toHaveText('from runs select dbt_version', { timeout: 200 });
    }).toPass();

    await page.getByRole('tab', { name: 'Examples' }).click();
    await page.getByRole('button', { name: Object.keys(SQL_EXAMPLES)[1] }).click();
    await expect(editor).not.toHaveText('from runs select dbt_version');
    await editor.fill('select 2');
    await page.getByRole('button', { name: Object.keys(SQL_EXAMPLES)[2] }).click();
    await page.getByRole('button', { name: 'Back to your unsaved query' }).click();
    await expect(editor).toHaveText('select 2');
    await page.getByRole('button', { name: 'Back to your unsaved query' }).click();
    await expect(editor).toHaveText('from runs select dbt_version');

    await run("select range as n, 'row ' || range as text from range(2000000)");
    await expect(page.getByText('2,000,000 rows')).toBeVisible();
    await grid.press('End');
    await expect(grid.getByRole('gridcell', { name: 'row 1999999' })).toBeInViewport();
    await grid.press('Control+c');
    await expect(async () => {
      await editor.press('Control+a');
      await editor.press('Control+v');
      await expect(editor).toHaveText('1999999', { timeout: 200 });
    }).toPass();
    await expect(page.getByRole('textbox', { name: 'Value' })).toHaveText('1999999');

    await run("select range as n, 'é' as text from range(3)");
    await expect(page.getByText('3 rows')).toBeVisible();
    await grid.getByRole('columnheader', { name: 'n', exact: true }).dblclick();
    await expect(grid.getByRole('gridcell').first()).toHaveText('2');
    const [csv, parquet] = ['rows.csv', 'rows.parquet'].map((name) => join(app.folder, name));
    await app.save(csv, () => page.getByRole('button', { name: 'CSV' }).click());
    expect(readFileSync(csv, 'utf8')).toBe('n,text\n2,é\n1,é\n0,é\n');
    await app.save(parquet, () => page.getByRole('button', { name: 'Parquet' }).click());
    expect(readFileSync(parquet, 'latin1')).toMatch(/^PAR1.*PAR1$/s);

    await editor.press('Control+s');
    await page.getByRole('textbox', { name: 'Name' }).fill('Three rows');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toHaveCount(0);
    await run('select sum(a.range * b.range) from range(100000000) a, range(100000000) b');
    await page.getByRole('button', { name: 'Cancel' }).click();
    await run("from read_text('journal.jsonl')");
    await expect(page.getByRole('alert')).toContainText('read_text() is not allowed');
    await page.getByRole('tab', { name: 'Saved' }).click();
    await page.getByRole('button', { name: 'Three rows', exact: true }).click();
    await expect(grid.getByRole('gridcell')).toHaveCount(6);
  },
);
