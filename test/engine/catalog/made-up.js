import { folderOf } from '../../support/library.js';

const metadata = (schema, runId, time, more) => ({
  dbt_schema_version: `https://schemas.getdbt.com/dbt/${schema}.json`,
  dbt_version: '1.11.7',
  invocation_id: runId,
  generated_at: time,
  invocation_started_at: time,
  ...more,
});

/**
 * A folder of runs that only the test's own story matters for. A run's `nodes` map unique ids to
 * `{ table, parents, code }` and any field of a manifest's node, and its `results` map them to `[status, seconds]`.
 */
export function madeUpRuns(runs) {
  const files = runs.flatMap(({ runId, day, project, adapter = 'duckdb', nodes, results = {}, args }) => {
    const time = new Date(Date.UTC(2026, 0, day)).toISOString();
    const manifest = {
      metadata: metadata('manifest/v12', runId, time, { project_name: project, adapter_type: adapter }),
      nodes: {},
      sources: {},
      parent_map: {},
    };
    for (const [id, { table = '', parents = [], code = 'select 1', ...fields }] of Object.entries(nodes)) {
      const [type, , ...names] = id.split('.');
      const [database, schema, alias] = table.split('.');
      manifest[type === 'source' ? 'sources' : 'nodes'][id] = {
        ...{ resource_type: type, name: names.at(-1), package_name: project, raw_code: code },
        ...{ database, schema, alias, ...fields },
      };
      manifest.parent_map[id] = parents;
    }
    const listed = {
      metadata: metadata('run-results/v6', runId, time),
      args: { which: 'build', write_json: true, target: 'prod', ...args },
      results: Object.entries(results).map(([id, [status, seconds]]) => ({
        unique_id: id,
        status,
        execution_time: seconds,
      })),
    };
    return [
      [`${runId}/target/manifest.json`, JSON.stringify(manifest)],
      [`${runId}/target/run_results.json`, JSON.stringify(listed)],
    ];
  });
  return folderOf(Object.fromEntries(files));
}
