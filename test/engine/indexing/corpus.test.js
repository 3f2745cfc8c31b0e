import { beforeAll, describe, expect, test } from 'vitest';
import { emptyLibrary, fileOf, filesIn, libraryWith, readJson, zipOf } from '../../support/library.js';
import { hasReference, reference } from '../../support/reference.js';

const corpus = hasReference ? readJson(reference('corpus/expected.json')) : { absent: {} };

const lowerCased = (counts) =>
  Object.fromEntries(Object.entries(counts).map(([status, count]) => [status.toLowerCase(), count]));

describe.skipIf(!hasReference).each(Object.entries(corpus))('%s', (name, expected) => {
  let library;
  let report;
  beforeAll(async () => {
    library = emptyLibrary();
    report = await library.import(reference('corpus', name));
    return library.close;
  });

  test('has the facts that were counted independently', async () => {
    expect(report.refused).toEqual([]);
    expect(report.imported[0].gaps).toEqual([]);
    const runs = await library.sql('from runs');
    const runOf = ({ invocation_id }) => runs.find(({ run_id }) => run_id === invocation_id);
    const { manifest, run_results, sources, catalog, logs } = expected;

    for (const artifact of [manifest, run_results, sources, catalog].filter(Boolean)) {
      expect(runOf(artifact)).toMatchObject({
        dbt_version: artifact.dbt_version,
        started_at: expect.any(String),
      });
    }
    if (manifest) {
      const own = `where run_id = '${manifest.invocation_id}'`;
      expect(await library.pairs(`select resource_type, count(*) from nodes ${own} group by all`)).toEqual(
        manifest.resource_counts,
      );
      expect(await library.values(`select count(*) from edges ${own}`)).toEqual([
        manifest.parent_map_distinct_edges,
      ]);
      expect(runOf(manifest)).toMatchObject({ adapter: manifest.adapter, project: expect.any(String) });
    }
    for (const [origin, artifact] of Object.entries({ run_results, sources })) {
      if (!artifact) continue;
      const own = `where run_id = '${artifact.invocation_id}' and origin = '${origin}'`;
      expect(await library.pairs(`select status, count(*) from results ${own} group by all`)).toEqual(
        lowerCased(artifact.status_counts),
      );
    }
    if (run_results)
      expect(runOf(run_results).command).toBe(run_results.command.replace('generate', 'docs generate'));

    const logged = await library.values('select distinct run_id from log_events');
    const ids = new Set(Object.values(logs).flatMap((log) => log.invocation_ids));
    const withoutId = Object.values(logs).reduce((sum, log) => sum + log.starts_without_id, 0);
    expect(logged).toEqual(expect.arrayContaining([...ids]));
    // Text before a file's first start is a run too, and so is a query log that fits none.
    const started =
      "select distinct run_id from log_events where regexp_matches(message, '^(Running with dbt|dbt-fusion )')";
    expect((await library.values(started)).filter((id) => !ids.has(id))).toHaveLength(withoutId);
    expect(logged.length - ids.size - withoutId).toBeLessThanOrEqual(Math.max(1, Object.keys(logs).length));
    expect(runs.filter(({ conflicting }) => conflicting)).toEqual([]);
  });

  const results = expected.run_results;
  const isLogged = Object.values(expected.logs ?? {}).some((log) =>
    log.invocation_ids.includes(results?.invocation_id),
  );
  if (!isLogged || !/build|run$|test/.test(results.command)) return;

  test('gives the same results from its log alone', async () => {
    const files = Object.entries(filesIn(reference('corpus', name)));
    const logOnly = await libraryWith(
      fileOf(
        'logs.zip',
        zipOf(Object.fromEntries(files.filter(([path]) => path.startsWith('logs/'))), { level: 0 }),
      ),
    );

    const own = `where run_id = '${results.invocation_id}'`;
    // Before 1.9 run_results.json leaves hooks out.
    const statuses = `select unique_id, status from results ${own} and not starts_with(node, 'operation.') order by all`;
    expect(await logOnly.sql(statuses)).toEqual(await library.sql(statuses));
    expect(await logOnly.sql(`select command, status from runs ${own}`)).toEqual(
      await library.sql(`select command, status from runs ${own}`),
    );
  });
});
