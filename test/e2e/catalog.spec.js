import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/reference.js';
import { test as testAlone } from './app.js';
import { expect, test } from './sample-app.js';

const view = (page, name) => page.getByRole('tab', { name, exact: true }).click();

testAlone(
  'the catalog is browsed and searched, and a description loads nothing @desktop',
  async ({ app }) => {
    const page = await app.start(join(root, 'fixtures/catalog/dbt-1.12.zip'));
    await page.getByRole('navigation', { name: 'Views of this run' }).waitFor();
    await app.screen('Catalog');
    await expect(page.getByRole('region', { name: 'Last failed or warned' })).toContainText('margin');

    const tree = page.getByRole('tree');
    await tree.getByRole('treeitem', { name: 'marts' }).click();
    for (const key of ['ArrowRight', 'ArrowDown', 'ArrowDown', 'Enter']) await tree.press(key);
    await expect(page.getByRole('heading', { name: 'harvest' })).toBeVisible();
    const description = page.locator('.catalog-markdown');
    await expect(description.getByRole('cell', { name: 'unblemished' })).toBeVisible();
    await expect(description).toContainText('the rota (https://example.com/rota) and [image: a map]');
    await expect(description).toContainText('<img src=');
    await expect(description.locator('img, a')).toHaveCount(0);
    await expect(page.getByRole('region', { name: 'Meta' })).toContainText('barn');

    await page
      .getByRole('region', { name: 'Tests' })
      .getByRole('link', { name: /^not_null/ })
      .click();
    await expect(page.getByRole('region', { name: 'Properties' })).toContainText('error_if>5warn_if>1');

    await page.getByRole('searchbox', { name: /^Search names/ }).fill('picked_on');
    await app.rows('Search results').filter({ hasText: 'column: picked_on' }).click();
    await expect(page.getByRole('row', { name: /picked_on/ })).toContainText('DATE');
    await expect(page.getByRole('region', { name: 'Column lineage' })).toContainText('reads no column');

    await page.keyboard.press('Control+k');
    await page.keyboard.type('weather');
    await app
      .rows('Found')
      .filter({ hasText: /^source/ })
      .click();
    await expect(page.getByRole('region', { name: 'External table' })).toContainText('s3://orchard/weather/');
    await expect(page.getByRole('link', { name: 'Open in the external table lab' })).toBeVisible();
  },
);

test("a run's lineage is narrowed and saved, and leads to a node's history @desktop", async ({ app }) => {
  const { page } = app;
  await app.tab('Lineage');
  const shown = page.getByRole('list', { name: 'Nodes shown' });
  await expect(shown).toContainText('19 nodes');
  const graph = page.getByRole('application', { name: 'Lineage graph' });
  const picture = async () => {
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    return graph.evaluate((canvas) => canvas.toDataURL());
  };
  const fitted = await picture();
  await graph.press('+');
  await expect.poll(picture).not.toBe(fitted);
  const zoomed = await picture();
  for (const colours of ['Last status', 'Status in this run'])
    await page.getByRole('combobox', { name: 'Colour by' }).selectOption(colours);
  await expect.poll(picture).toBe(zoomed);

  const selector = page.getByRole('searchbox', { name: /^dbt selector/ });
  await selector.fill('state:modified');
  await expect(page.getByRole('alert')).toContainText('cannot select by "state:"');
  await selector.fill('station_traffic+');
  await expect(shown).toContainText('3 nodes');

  const image = join(app.folder, 'lineage.png');
  await app.save(image, () => page.getByRole('button', { name: 'Save as an image' }).click());
  const colours = await page.evaluate(
    async (bytes) => {
      const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
      pen.drawImage(bitmap, 0, 0);
      const graph = pen.getImageData(0, bitmap.height * 0.6, bitmap.width, bitmap.height * 0.4);
      return new Set(new Uint32Array(graph.data.buffer)).size;
    },
    [...readFileSync(image)],
  );
  expect(colours).toBeGreaterThan(20);

  await graph.press('ArrowRight');
  await page.getByRole('button', { name: 'Focus on it' }).click();
  await page.getByRole('combobox', { name: 'Distance from the focus' }).selectOption('1 step');
  await expect(page.getByRole('button', { name: 'Focus: station_traffic' })).toBeVisible();
  await graph.press('Enter');

  await view(page, 'History');
  await expect(app.rows('History')).toHaveCount(7);
  await app.rows('History').filter({ hasText: 'error' }).click();
  await page.getByRole('link', { name: 'Catalog as of then' }).click();
  await expect(page.locator('.catalog-standing')).toContainText(/error.*Last success2026-12-14/);
  await page.getByRole('link', { name: 'Its log' }).click();
  await expect(page.getByText('Binder Error').first()).toBeVisible();
});
