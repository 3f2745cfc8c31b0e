import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateYear } from '../support/generated-year.js';
import { root } from '../support/reference.js';
import { expect, test } from './app.js';
import { watchSettling } from './settling.js';
import { tour } from './tour.js';

const AXE = readFileSync(join(root, 'node_modules/axe-core/axe.min.js'), 'utf8');
const STANDARDS = { type: 'tag', values: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'] };

/** Runs in the page. */
async function violationsOf(runOnly) {
  const { violations } = await window.axe.run({ runOnly, resultTypes: ['violations'] });
  return violations.map(
    ({ id, nodes: [{ html, any }] }) => `${id}: ${html.slice(0, 120)} ${any[0]?.message ?? ''}`,
  );
}

/** Runs in the page. Controls that the window cuts off, and that no scrolling brings in. */
function cutOff() {
  const scrolls = (element) =>
    element && (/auto|scroll/.test(getComputedStyle(element).overflow) || scrolls(element.parentElement));
  return [...document.querySelectorAll('a, button, input, select, textarea')]
    .filter((control) => {
      const { right, bottom } = control.getBoundingClientRect();
      return (
        control.checkVisibility() && (right > innerWidth + 1 || bottom > innerHeight + 1) && !scrolls(control)
      );
    })
    .map((control) => `cut off: ${control.outerHTML.slice(0, 120)}`);
}

test('every screen passes axe in both themes, and fits 1280 by 720 @web', async ({ app }) => {
  test.setTimeout(420_000);
  const page = await app.start();
  page.setDefaultTimeout(15_000);
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.evaluate(AXE);
  const settled = await watchSettling(page, 100);
  const [found, places] = [[], []];
  async function check(place, go) {
    await go();
    await settled();
    places.push(place);
    const faults = [...(await page.evaluate(cutOff)), ...(await page.evaluate(violationsOf, STANDARDS))];
    await page.emulateMedia({ colorScheme: 'dark' });
    faults.push(...(await page.evaluate(violationsOf, ['color-contrast'])));
    await page.emulateMedia({ colorScheme: 'light' });
    found.push(...faults.map((fault) => `${place}: ${fault}`));
  }

  await check('First start', () => page.getByRole('heading', { name: 'Drop a dbt run here' }).waitFor());
  // The sample has the richest runs, but never enters an audit.
  const { zips, history } = generateYear(app.folder);
  await app.command('import', zips, history);
  await app.command('import', join(root, 'fixtures/sample/sample.zip'));
  await tour(page, check);

  expect(found).toEqual([]);
  expect(places.length).toBeGreaterThan(40);
});
