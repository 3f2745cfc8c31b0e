import { expect, test } from 'vitest';
import { runback } from '../support/cli.js';
import { tempFolder } from '../support/folders.js';
import { summaryOf } from '../support/fusion-log.js';
import { fileOf, formatFacts, formatZip, openLibrary } from '../support/library.js';

test('log says so where --level cannot filter', async () => {
  const library = tempFolder();
  await openLibrary({ library }).import(formatZip('twin-text'), formatZip('console-info'));
  const [levelled, captured] = await Promise.all(
    [formatFacts['twin-text.zip'].invocations[0].run_id, 'derived'].map((run) =>
      runback(['log', run, '--level', 'error', '--library', library]),
    ),
  );
  expect(levelled).toMatchObject({ status: 0, stdout: expect.stringContaining('Binder Error') });
  expect(levelled.stderr).not.toContain('no levels');
  expect(captured.stderr).toContain('This log records no levels');
  expect(captured.stdout).toContain('Binder Error');
});

test('log shows no time for a console that has none', async () => {
  const library = tempFolder();
  const printed = `dbt 2.0.6\n   Loading profiles.yml\n${summaryOf('parse', 'successfully')}\n`;
  await openLibrary({ library }).import(fileOf('console.txt', printed));
  const { stdout, stderr } = await runback(['log', 'derived', '--library', library]);
  expect([stdout.split('\n')[0], stderr]).toEqual(['info  start   dbt 2.0.6', '']);
});

test('show and log explain a failed run in a terminal', async () => {
  const library = tempFolder();
  await openLibrary({ library }).import(formatZip('twin-text'));
  const prefix = formatFacts['twin-text.zip'].invocations[0].run_id.slice(0, 8);
  const [shown, json, log, unknown] = await Promise.all(
    [
      ['show', prefix],
      ['show', prefix, '--json'],
      ['log', prefix, '--node', 'flour_needed', '--phase', 'compile', '--json'],
      ['log', prefix, '--node', 'flour'],
    ].map((args) => runback([...args, '--library', library])),
  );

  expect(shown.status).toBe(0);
  expect(shown.stdout).toMatch(/^ +> \d+ \| select kind, loaves \* grams_per_loaf/m);
  expect(shown.stdout).toContain('dbt build --select flour_needed flour_order');
  expect(JSON.parse(json.stdout).causes).toContainEqual(
    expect.objectContaining({ name: 'flour_needed', resource_type: 'model' }),
  );
  const events = JSON.parse(log.stdout);
  expect(events[0].message).toBe('Began running node model.bakery.flour_needed');
  expect(new Set(events.map(({ phase, unique_id }) => `${phase} ${unique_id}`))).toEqual(
    new Set(['compile model.bakery.flour_needed']),
  );
  expect(unknown).toMatchObject({
    status: 2,
    stdout: '',
    stderr: 'runback: This run has no node "flour".\n',
  });
});
