import { unzipSync } from 'fflate';
import { beforeAll, expect, test } from 'vitest';
import { asHtml } from '../../../../shared/documents/html.ts';
import { asMarkdown } from '../../../../shared/documents/text.ts';
import { historySentences } from '../../../../shared/failures/history-words.ts';
import { FULL, reportOf } from '../../../../shared/failures/report.ts';
import {
  fileOf,
  filesIn,
  formatZip,
  libraryWith,
  sampleZip,
  sharedLibrary,
  textOf,
  zipOf,
} from '../../../support/library.js';

const library = sharedLibrary(sampleZip);
const { failures } = library.client;
/** The sample's runs, by the day and time at which they started. */
let runs;

beforeAll(async () => {
  runs = await library.pairs(
    "select coalesce(substr(started_at::varchar, 9, 8), 'undated'), run_id from runs",
  );
});

const markedLine = ({ text, line }) => text.split('\n')[line - 1].trim();
const signed = ({ hunks }, sign) =>
  hunks
    .flat()
    .filter((line) => line.sign === sign)
    .map(({ text }) => text.trim());

test('a bad value is a data error, with its line, its skips and whom to tell', async () => {
  const runId = runs['17 06:00'];
  const { causes, otherSkips, rerun } = await failures.overview({ runId });
  expect(causes).toMatchObject([
    {
      name: 'stg_dock_readings',
      phase: 'run',
      step: 'execute',
      kind: { name: 'data' },
      skipped: 3,
      exposures: 1,
    },
    { name: 'rides_end_in_time', status: 'warn', skipped: 0 },
  ]);
  expect(otherSkips).toBe(0);
  expect(rerun.dbt).toBe('dbt build --select stg_dock_readings+ --target prod');

  const { sent, compiled, source, affected } = await failures.explain({ runId, node: causes[0].node });
  for (const code of [sent, compiled, source]) expect(markedLine(code)).toMatch(/^cast\(bikes_docked/);
  expect(affected.exposures).toMatchObject([{ owner: 'Depot operations, depot@example.com' }]);
});

test('a failed test holds back what is below its model, which was already written', async () => {
  const runId = runs['15 06:00'];
  const { causes, otherSkips } = await failures.overview({ runId });
  expect([causes[0].skipped, otherSkips]).toEqual([7, 0]);
  const { testedAndWritten } = await failures.explain({ runId, node: causes[0].node });
  expect(testedAndWritten).toEqual(['model.pedalpoint.stg_rides']);
});

test('a model is compared with the last run that built it, not one that skipped or only compiled it', async () => {
  const input = { runId: runs['15 09:47'], node: 'model.pedalpoint.station_traffic' };
  const { baseline, candidates, changes } = await failures.changes(input);
  expect(candidates).toEqual([baseline]);
  expect(baseline.runId).toBe(runs['14 09:20']);
  expect(changes[0]).toMatchObject({ scope: 'node', aspect: 'code' });
  expect(signed(changes[0], '+')).toContain('round(avg(rides.ride_minutes), 1) as average_minutes');
  expect(historySentences(await failures.history(input)).join(' ')).toMatch(
    /had not failed before.*next passed.*2026-12-16 06:00.*after the code, config or vars changed/,
  );
});

test('changes of a macro, a config, the arguments and the dbt version each get their diff', async () => {
  const zips = Object.entries(filesIn(sampleZip)).filter(([name]) => name.endsWith('.zip'));
  const newest = unzipSync(zips.at(-1)[1]);
  const edited = (path, edit) => {
    const json = JSON.parse(textOf(newest[path]).replaceAll('1.12.8', '1.12.9'));
    edit(json);
    return JSON.stringify(json);
  };
  const node = 'model.pedalpoint.stg_dock_readings';
  const changed = {
    'target/manifest.json': edited('target/manifest.json', ({ nodes, macros }) => {
      nodes[node].config.materialized = 'view';
      Object.values(macros).find((macro) => macro.package_name === 'pedalpoint').macro_sql += '\n{# new #}';
    }),
    'target/run_results.json': edited('target/run_results.json', ({ args }) => {
      args.invocation_command += ' --full-refresh';
      args.full_refresh = true;
    }),
  };
  const { client } = await libraryWith(
    fileOf('stage.zip', zipOf({ ...Object.fromEntries(zips.slice(0, -1)), 'newest.zip': zipOf(changed) })),
  );
  const { changes } = await client.failures.changes({ runId: runs['17 06:00'], node });
  const added = (aspect) =>
    changes.filter((change) => change.aspect === aspect).flatMap((change) => signed(change, '+'));
  expect(['macro', 'config', 'arguments', 'version'].map(added)).toEqual([
    ['{# new #}'],
    [expect.stringMatching(/materialized.*view/)],
    [expect.stringMatching(/full.refresh/)],
    ['1.12.9'],
  ]);
});

test('an undated parse error is found in its file, and claims no order', async () => {
  const input = { runId: runs.undated, node: null };
  const { cause, source } = await failures.explain(input);
  expect(cause).toMatchObject({ phase: 'parse', kind: { name: 'code' } });
  expect(markedLine(source)).toContain('ref("fct_ride")');
  const { baseline, changes } = await failures.changes(input);
  expect(baseline.when).toBe('unknown');
  expect(signed(changes[0], '-').join()).toContain('ref("fct_rides")');
});

test('a run that went well has no causes, and a node that did not fail is refused', async () => {
  const runId = runs['14 09:20'];
  expect(await failures.overview({ runId })).toEqual({ causes: [], otherSkips: 0, rerun: null });
  await expect(failures.explain({ runId, node: 'model.pedalpoint.fct_rides' })).rejects.toThrow(
    'did not fail',
  );
});

test('a killed run names what was running, and is rerun whole', async () => {
  const { client, values } = await libraryWith(formatZip('killed'));
  const [runId] = await values("select run_id from runs where status = 'unknown'");
  const { causes, rerun, explained } = await client.failures.incident({ runId, masked: false });
  expect(causes).toMatchObject([{ name: 'proofing', status: null }]);
  expect(explained[0].sent.text).toContain('proofing__dbt_tmp');
  expect(rerun.isPartial).toBe(false);
});

test('a microbatch model is explained by the batch that failed', async () => {
  const { client, values } = await libraryWith(formatZip('microbatch'));
  const [runId] = await values('select run_id from runs where failed > 0');
  const { cause, sent, wrote } = await client.failures.explain({ runId, node: 'model.bakery.daily_bakes' });
  expect(cause).toMatchObject({ status: 'partial success', kind: { name: 'data' } });
  expect(markedLine(sent)).toContain("'until done'");
  expect(wrote[0].endedBy).toBe('commit');
  const table = '"analytics"."main"."daily_bakes"';
  expect(wrote.at(-1).action).toBe(`delete from ${table}; insert into ${table}`);
});

test('a stale source says how old it was', async () => {
  const { client, values } = await libraryWith(formatZip('freshness-runtime-error'));
  const [runId] = await values('select run_id from runs where failed > 0');
  const { causes } = await client.failures.overview({ runId });
  expect(causes.find(({ name }) => name === 'refunds').gist).toBe('Its last load was 29 h 30 min old.');
});

test('an empty source, which dbt dates to the year 1, has no age', async () => {
  const files = filesIn(formatZip('freshness'));
  const sources = JSON.parse(textOf(files['target/sources.json']));
  const stale = sources.results.find(({ status }) => status === 'error');
  Object.assign(stale, {
    max_loaded_at: '0001-01-01T00:00:00+00:00',
    max_loaded_at_time_ago_in_s: 63935028930.2,
  });
  const { client } = await libraryWith(
    fileOf('run.zip', zipOf({ ...files, 'target/sources.json': JSON.stringify(sources) })),
  );
  const runId = sources.metadata.invocation_id;
  const { causes } = await client.failures.overview({ runId });
  expect(causes.find(({ node }) => node === stale.unique_id).gist).toMatch(/^dbt found no load time/);
  const { last } = await client.catalog.history({ runId, uniqueId: stale.unique_id });
  expect(last).toMatchObject({ status: 'error', loadedAt: null, ageSeconds: null });
});

/** The sample's last failure, with some of its text replaced in every file. */
function editedRun(edit) {
  const stage = filesIn(sampleZip);
  const results = Object.keys(stage).find(
    (name) => name.endsWith('run_results.json') && textOf(stage[name]).includes(runs['17 06:00']),
  );
  const files = Object.entries(
    unzipSync(stage[results.replace('target/run_results.json', 'dbt_artifacts.zip')]),
  )
    .filter(([name]) => /(?:\/manifest\.json|run_results\.json|dbt\.log)$/.test(name))
    .map(([name, bytes]) => [`${results.split('/')[1]}/${name}`, edit(textOf(bytes), name)]);
  return fileOf('edited.zip', zipOf(Object.fromEntries(files)));
}

test('the same code passing later is a retry, and other vars are a change', async () => {
  const copy = (runId, day, edit) =>
    editedRun((text, name) =>
      edit(text.replaceAll(runs['17 06:00'], runId).replaceAll('2026-12-17T', `2026-12-${day}T`), name),
    );
  const cured = (text) => text.replace('"status": "error"', '"status": "success"');
  const ids = [1, 2, 3].map((digit) => `${digit}`.repeat(8) + runs['17 06:00'].slice(8));
  const { client } = await libraryWith(
    copy(ids[0], 17, (text) => text),
    copy(ids[1], 18, cured),
    copy(ids[2], 19, (text) =>
      text.replace('"vars": {}', '"vars": {"region": "north", "api_token": "hunter2"}'),
    ),
  );
  const { explained, rerun } = await client.failures.incident({ runId: ids[2], masked: false });
  expect(historySentences(explained[0].history)).toEqual([
    'It failed in 1 of 2 earlier attempts, once with this error.',
    'A retry with nothing changed accounts for its last recovery.',
  ]);
  expect(signed(explained[0].changes.changes[0], '+')).toEqual(['api_token: ••••••', 'region: north']);
  expect(rerun.dbt).toContain(`--vars '{"region":"north","api_token":"••••••"}'`);
  expect(JSON.stringify(await client.failures.incident({ runId: ids[2], masked: true }))).not.toContain(
    'north',
  );
});

test('reports hide row values, and names from the archive stay text in them and in commands', async () => {
  const hostile = "x'; rm $(id) <img src=x> ``` y";
  const { client } = await libraryWith(
    editedRun((text) =>
      text.replaceAll('stg_dock_readings', hostile).replaceAll("target='prod'", "target='p'd; ls'"),
    ),
  );
  const incident = await client.failures.incident({ runId: runs['17 06:00'], masked: true });
  const report = reportOf(incident, FULL);
  expect(JSON.stringify(incident)).not.toContain('offline');
  expect(asHtml(report)).toContain('&#60;img src=x&#62;');
  expect(asHtml(report)).not.toContain('<img');
  expect(asMarkdown(report)).toContain(`## model \`\`\`\` ${hostile} \`\`\`\`: error`);
  expect(incident.rerun.dbt).toBe(
    `dbt build --select 'fqn:pedalpoint.staging.x???rm???id???img?src?x??????y+' --target 'p'"'"'d; ls'`,
  );
  expect(incident.rerun.snowflake).toContain(`--target ''p''"''"''d; ls''';`);
});
