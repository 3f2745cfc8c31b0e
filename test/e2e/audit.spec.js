import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runback } from '../support/cli.js';
import { generateYear } from '../support/generated-year.js';
import { expect, test } from './app.js';

test('an auditor gets from archived runs to a pack that can be checked @desktop', async ({ app }) => {
  const { zips, history, answers } = generateYear(app.folder);
  const firstWeek = readdirSync(zips)
    .slice(0, 12)
    .map((name) => join(zips, name));
  const page = await app.start(...firstWeek, history);
  await page.getByRole('navigation', { name: 'Views of this run' }).waitFor({ timeout: 30_000 });
  await app.screen('Audit');
  const link = (name) => page.getByRole('link', { name });
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const view = (name) =>
    page.getByRole('navigation', { name: 'Views of this audit' }).getByRole('link', { name }).click();
  const details = page.getByRole('complementary', { name: 'Details' });

  await link('State the schedule').click();
  await page.getByLabel('At (').fill('2 am, 14:00');
  await press('Apply');
  await link('No run that day: 1').click();
  await expect(app.rows('Exceptions')).toContainText([answers.daysWithoutRun[0]]);

  await view('Failures');
  await expect(app.rows('Incidents').first()).toContainText('fct_revenue');
  await details
    .getByRole('link', { name: /^Log of run/ })
    .first()
    .click();
  await expect(page.getByText('Numeric value').first()).toBeVisible();
  await page.goBack();

  await page.evaluate(() => location.assign(`${location.hash}&item=incident:elsewhere`));
  await expect(page.getByText('The chosen item is not in this list')).toBeVisible();

  await view('Controls');
  await page.getByRole('button', { name: /^Tests by day/ }).click();
  await page.getByLabel('Find by name').fill('nothing like it');
  await expect(page.getByText('No name matches.')).toBeVisible();

  await view('Tables');
  await page.getByLabel('Find a table').fill('revenue');
  await page
    .getByRole('row', { name: /^to_dollars/ })
    .getByRole('link', { name: 'code changed' })
    .click();
  await expect(details.getByRole('region', { name: 'Difference' })).toContainText('/ 100, 4)');

  await view('Review');
  const tickets = join(app.folder, 'tickets.csv');
  writeFileSync(
    tickets,
    'Key;Summary;Assignee;Approver;Approved\nFIN-7;Round to_dollars finer;Jo;Max;04/01/2026\n',
  );
  await app.pick([tickets], () => press('Join a ticket export'));
  await press('Day first');
  await page.getByRole('checkbox', { name: /FIN-7/ }).check();
  await page.getByLabel('Your name').fill('Reviewer');
  await press('Record the ticked matches');
  await press('Draw a sample');
  await page.getByLabel('Size').fill('3');
  await press('Draw');
  await expect(app.rows('Sample')).toHaveCount(3);
  await press('Sign off');
  // The sign-off stays with its item when the selection moves under the dialog.
  await app.rows('Sample').last().dispatchEvent('click');
  await expect(app.rows('Sample').last()).toHaveAttribute('aria-selected', 'true');
  // It outlasts the item's pane too.
  await page.getByRole('link', { name: 'Evidence', exact: true }).dispatchEvent('click');
  await expect(app.rows('Sample')).toHaveCount(0);
  await press('Record');
  await page.goBack();
  await expect(app.rows('Sample').first().getByRole('img', { name: 'signed off' })).toBeVisible();
  await view('Questions');
  await expect(link('Approved beforehand, by someone else: 1')).toBeVisible();

  await app.screen('Library');
  await page.getByLabel('Find an archive').fill('history.csv');
  await press('Remove history.csv');
  await expect(page.getByRole('dialog')).toContainText('is erased');
  await expect(page.getByRole('dialog')).not.toContainText('its runs');
  await press('Cancel');
  await page.goBack();

  await view('Evidence');
  await page.getByLabel('Include the sampled').check();
  const out = join(app.folder, 'out');
  mkdirSync(out);
  await app.pick([out], () => press('Write the pack'));
  await expect(page.getByText('Wrote 8 files')).toBeVisible({ timeout: 30_000 });
  const pack = join(out, readdirSync(out)[0]);
  expect(readFileSync(join(pack, 'report.pdf'), 'latin1')).toMatch(/^%PDF-/);
  expect(await runback(['verify', pack, '--temporary'])).toMatchObject({ status: 0 });
  if (process.platform === 'linux')
    expect(execFileSync('sha256sum', ['-c', 'SHA256SUMS'], { cwd: pack, encoding: 'utf8' })).toContain(
      'report.pdf: OK',
    );
});
