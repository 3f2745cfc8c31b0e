// Times clicks on controls chosen at random, which reach views that no tour lists and that nothing asked ahead for.
// Usage: node test/bench/wander.js [INPUT...]
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { startDesktop } from '../e2e/hosts.js';
import { watchSettling } from '../e2e/settling.js';
import { libraryOf } from './inputs.js';
import { benchFolder, median, percentile } from './measuring.js';

const CLICKS = 600;
const CLICKS_PER_SCREEN = 15;
const QUIET_MS = 100;
const START_MS = 4000;

/** Runs in the page. Rows of one list count as one kind of control, or they would get nearly every click. */
function controlAt([kindShare, share, leavesScreen]) {
  // These would change the library, open a system dialog, or keep the page moving.
  const avoided =
    /…|Remove|Save|Export|Download|Copy|Print|Write|Connect|Watch|Play|Open|Choose|CSV|Parquet|Markdown|HTML/i;
  const within = document.querySelector(leavesScreen ? 'nav[aria-label=Screens]' : 'main');
  const controls = [
    ...within.querySelectorAll('a[href^="#"], button:enabled, [role=option], [role=treeitem]'),
  ].filter((control) => {
    const { width, top, bottom } = control.getBoundingClientRect();
    const words = control.tagName === 'BUTTON' ? `${control.ariaLabel} ${control.textContent}` : '';
    return width > 0 && top >= 0 && bottom <= innerHeight && !avoided.test(words);
  });
  const kindOf = (control) =>
    control.matches('button, nav a')
      ? control.textContent.replace(/\d/g, '')
      : control.closest('[aria-label]')?.ariaLabel;
  const pick = (items, part) => items[Math.floor(part * items.length)];
  const control = pick(pick([...Map.groupBy(controls, kindOf).values()], kindShare) ?? [], share);
  if (!control) return null;
  const { left, top, width, height } = control.getBoundingClientRect();
  const name = `${/\w+/.exec(location.hash)} › ${(control.ariaLabel ?? control.textContent).slice(0, 40)}`;
  return { name, x: left + Math.min(width / 2, 30), y: top + height / 2 };
}

const share = fc.noBias(fc.nat(999)).map((thousandths) => thousandths / 1000);
const choices = fc.sample(fc.tuple(share, share), { seed: 1, numRuns: CLICKS });
const given = process.argv.slice(2);

for (const input of given.length > 0 ? given : ['small', 'large', '1000-runs']) {
  const folder = benchFolder();
  const library = join(folder, 'library');
  cpSync(libraryOf(input), library, { recursive: true });
  const { page, close } = await startDesktop([`--library=${library}`], folder);
  try {
    await page.waitForTimeout(START_MS);
    const settled = await watchSettling(page, QUIET_MS);
    const clicks = [];
    for (const [turn, choice] of choices.entries()) {
      const control = await page.evaluate(controlAt, [...choice, turn % CLICKS_PER_SCREEN === 0]);
      if (!control) continue;
      await page.mouse.click(control.x, control.y);
      const ms = await settled();
      // A click that changed nothing would flatter the figures.
      if (ms > 0) clicks.push({ name: control.name, ms });
      if (await page.getByRole('dialog').isVisible()) await page.keyboard.press('Escape');
    }
    const times = clicks.map(({ ms }) => ms);
    const slowest = clicks.sort((a, b) => b.ms - a.ms).slice(0, 5);
    console.log(
      `${input}: ${times.length} clicks, median ${median(times).toFixed(0)} ms, 95% within ${percentile(times, 0.95).toFixed(0)} ms; slowest:`,
      slowest.map(({ name, ms }) => `\n  ${name} ${ms.toFixed(0)}`).join(''),
    );
  } finally {
    await close();
  }
}
