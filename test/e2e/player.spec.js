import { expect, test } from './sample-app.js';

test('the keys move one playhead through the phases, and every pane follows @desktop', async ({ app }) => {
  const { page } = app;
  const pane = (name) => page.getByRole('region', { name, exact: true });
  const slider = page.getByRole('slider', { name: 'Playhead' });
  await app.tab('Phases');
  await expect(pane('Graph')).toContainText('27 of 27 ended');

  await slider.press('Home');
  await expect(pane('Written to target')).toContainText('0 files');
  await page.keyboard.press(']');
  await expect(pane('Phase')).toHaveText(/parse.*execute = false/);
  await expect(pane('Threads')).toContainText('parsing the project');
  await page.keyboard.press('.');
  await expect(pane('Log so far').getByRole('listitem').last()).toContainText('Starting full parse');
  await page.keyboard.press(']');
  await expect(pane('Phase')).toContainText('execute = true');
  await expect(pane('Written to target')).toContainText('manifest.json');
  await expect(pane('Graph')).toContainText('0 of 27 ended');

  await slider.press('Space');
  await page.getByRole('button', { name: /^Pause/ }).click();
  await expect(page.getByRole('button', { name: /^Play/ })).toBeVisible();
  const moment = await slider.getAttribute('aria-valuenow');
  await app.tab('Summary');
  await app.tab('Timeline');
  await expect(slider).toHaveAttribute('aria-valuenow', moment);
  await page.getByRole('combobox', { name: 'Speed' }).selectOption('100');
  await slider.press('Space');
  await expect(pane('Phase')).toContainText('finish');
  await expect(page.getByRole('button', { name: /^Play/ })).toBeVisible();
});

test("Timeline's critical path leads to a node's statements at the playhead @desktop", async ({ app }) => {
  const { page } = app;
  await app.tab('Timeline');
  await page.getByRole('button', { name: 'Critical path' }).click();
  const row = app.rows('Node times').filter({ has: page.getByText('fct_rides', { exact: true }) });
  await expect(row).toContainText('in 3 runs');
  await row.click();
  await page.getByRole('link', { name: 'Open fct_rides' }).click();

  const hook = page.getByRole('group').filter({ hasText: 'post-hook' });
  await expect(hook).toContainText(/insert into audit\.loads.*\d+ ms/s);
  await hook.locator('summary').click();
  await expect(hook).toContainText(/Sent\s*[\d:.]+ UTC/);
  await page.getByRole('button', { name: 'Move the playhead to its start' }).click();
  await expect(hook).toContainText('not sent yet');
  await expect(page.getByRole('region', { name: 'Run SQL' })).toContainText('not written yet');

  await page.getByRole('link', { name: /^Whole run/ }).click();
  await expect(page.getByRole('region', { name: 'Threads' })).toContainText(/compile\s*fct_rides/);
  await page.getByRole('application', { name: 'Nodes at the playhead' }).press('ArrowLeft');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: /^(stg_rides|plans_history)$/ })).toBeVisible();
});
