import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateYear } from '../support/generated-year.js';
import { root } from '../support/reference.js';
import { expect, test } from './app.js';
import { watchSettling } from './settling.js';
import { tour } from './tour.js';

const AXE = readFileSync(join(root, 'node_modules/axe-core/axe.min.js'), 'utf8');
const STANDARDS = { type: 'tag', values: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'] };

/** Runs in the page. Contrast is most of axe's time, so text is skipped once its like has passed. */
function defineChecks(standards) {
  // Axe gives no verdict on some text, such as a symbol or what is covered, so a look gets several tries.
  const TRIES = 5;
  const tries = new Map();
  const worded = ({ violations }) =>
    violations.map(
      ({ id, nodes: [{ html, any }] }) => `${id}: ${html.slice(0, 120)} ${any[0]?.message ?? ''}`,
    );
  const backingOf = (element) => {
    if (!element) return '';
    const { backgroundColor, backgroundImage, opacity } = getComputedStyle(element);
    const own = `${backgroundColor} ${backgroundImage} ${opacity}`;
    return (own === 'rgba(0, 0, 0, 0) none 1' ? '' : own) + backingOf(element.parentElement);
  };
  const lookOf = (element) => {
    const { color, fontSize, fontWeight } = getComputedStyle(element);
    return [color, fontSize, fontWeight, backingOf(element)].join();
  };
  const hasText = (element) =>
    element.matches('input, select, textarea') ||
    [...element.childNodes].some((child) => child instanceof Text && child.data.trim());

  window.structureFaults = async () =>
    worded(
      await window.axe.run({
        runOnly: standards,
        rules: { 'color-contrast': { enabled: false } },
        resultTypes: ['violations'],
      }),
    );
  window.contrastFaults = async () => {
    const unseen = [...document.querySelectorAll('body *')].filter(
      (element) => hasText(element) && element.checkVisibility() && (tries.get(lookOf(element)) ?? 0) < TRIES,
    );
    if (unseen.length === 0) return [];
    const found = await window.axe.run(unseen, {
      runOnly: ['color-contrast'],
      elementRef: true,
      selectors: false,
    });
    for (const look of new Set(unseen.map(lookOf))) tries.set(look, (tries.get(look) ?? 0) + 1);
    for (const { element } of found.passes[0]?.nodes ?? []) tries.set(lookOf(element), TRIES);
    return worded(found);
  };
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
  test.setTimeout(300_000);
  const page = await app.start();
  page.setDefaultTimeout(15_000);
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.evaluate(AXE);
  await page.evaluate(defineChecks, STANDARDS);
  const settled = await watchSettling(page, 100);
  const [found, places] = [[], []];
  async function check(place, go) {
    await go();
    await settled();
    places.push(place);
    const faults = [
      ...(await page.evaluate(cutOff)),
      ...(await page.evaluate(() => window.structureFaults())),
    ];
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      faults.push(...(await page.evaluate(() => window.contrastFaults())));
    }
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
