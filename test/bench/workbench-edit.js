// Times an edit in the real window, from the Enter key to the frame that paints its result.
// Usage: npm run build && node test/bench/workbench-edit.js [edits] [keyMs]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startDesktop } from '../e2e/hosts.js';
import { root } from '../support/reference.js';

/** The default `keyMs` is a fast typist's time from key to key; 0 leaves no time to replay ahead. */
const [edits = 40, keyMs = 100] = process.argv.slice(2).map(Number);
/** As between a person's edits, the later frames have time to catch up. */
const PAUSE_MS = 500;

/** Runs in the page. The cell shows the engine's text, so the whole answer has arrived when it appears. */
function watchFor(text) {
  window.shownAfter = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`"${text}" never appeared.`)), 5000);
    let pressedAt;
    addEventListener(
      'keydown',
      (event) => {
        pressedAt = event.timeStamp;
      },
      { capture: true },
    );
    const observer = new MutationObserver(() => {
      if (!document.querySelector('[role=grid]').textContent.includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressedAt)));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}

const folder = mkdtempSync(join(tmpdir(), 'runback-bench-'));
const { page, close } = await startDesktop(
  ['--temporary', join(root, 'fixtures/snapshots/starter.yml')],
  folder,
);
try {
  await page.getByRole('tab', { name: /^Frame 3,.*deleted/ }).click();
  await page.getByRole('region', { name: 'Pitfalls' }).waitFor();
  const cell = page
    .getByRole('grid', { name: 'Incoming rows' })
    .getByRole('row')
    .nth(2)
    .getByRole('gridcell')
    .nth(3);
  const times = [];
  for (let edit = 0; edit < edits; edit++) {
    await cell.dblclick();
    await page.waitForTimeout(PAUSE_MS);
    await page.evaluate(watchFor, `p${edit}.`);
    if (keyMs > 0) await page.keyboard.type(`p${edit}.`, { delay: keyMs });
    else await page.keyboard.insertText(`p${edit}.`);
    await page.keyboard.press('Enter');
    times.push(await page.evaluate(() => window.shownAfter));
  }
  const at = (share) => times.toSorted((a, b) => a - b)[Math.floor((edits - 1) * share)].toFixed(0);
  console.log(
    `${edits} cell edits in frame 3 of the starter: median ${at(0.5)} ms, nine in ten within ${at(0.9)} ms`,
  );
} finally {
  await close();
  rmSync(folder, { recursive: true, force: true });
}
