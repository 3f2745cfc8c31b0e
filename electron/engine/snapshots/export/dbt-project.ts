import { stringify } from 'yaml';
import { isKnownAdapter } from '../../../../shared/snapshots/adapters.ts';
import { CONFIG_KEYS, type SnapshotConfig } from '../../../../shared/snapshots/config.ts';
import type { ColumnInfo, Text } from '../../../../shared/snapshots/report.ts';
import { quoteName, quoteText } from '../../duckdb/quote.ts';
import { warehouseOf } from '../run/warehouse.ts';

/** Rows as the project gives them to dbt: written out, or in a Parquet file inside it. */
export type ProjectRows = { columns: ColumnInfo[] } & ({ rows: Text[][] } | { parquet: string });

export interface ProjectSnapshot {
  name: string;
  start?: ProjectRows | undefined;
  frames: { clock: string; config: SnapshotConfig; source: ProjectRows }[];
}

/** A name that dbt takes for a node, a file and a table alike. */
export const nodeName = (name: string): string =>
  `${name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '_')
    .replace(/^_|_$/g, '')
    .replace(/^(?=\d|$)/, 'scenario_')
    .slice(0, 40)}_history`;

/** dbt renders every file as Jinja, which acts on a brace and drops a carriage return. Expressions print them. */
const outsideJinja = (sql: string) => sql.replaceAll('{', "{{ '{' }}").replaceAll('\r', "{{ '\\r' }}");

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r' };

/** How the warehouse writes a name and a text. */
function quotingOf(adapter: string): Record<'name' | 'text', (text: string) => string> {
  const { dialect } = warehouseOf(adapter);
  if (dialect === 'bigquery' || dialect === 'spark')
    return {
      name: (name) => `\`${name.replaceAll('`', dialect === 'spark' ? '``' : '\\`')}\``,
      text: (text) => `'${text.replace(/[\\'\n\r]/g, (sign) => ESCAPES[sign] ?? `\\${sign}`)}'`,
    };
  const hasEscapes = dialect === 'snowflake' || dialect === 'redshift';
  return { name: quoteName, text: (text) => quoteText(hasEscapes ? text.replaceAll('\\', '\\\\') : text) };
}

function selectRows(source: ProjectRows, adapter: string): string {
  if ('parquet' in source) return `select * from read_parquet(${quoteText(source.parquet)})`;
  const { columns, rows } = source;
  const quoted = quotingOf(adapter);
  const literal = (text: Text) => (text === null ? 'null' : quoted.text(text));
  const casts = columns.map(
    ({ name, type }, place) => `    cast(c${place + 1} as ${type}) as ${quoted.name(name)}`,
  );
  const values = (rows.length > 0 ? rows : [columns.map(() => null)]).map(
    (row) => `    (${row.map(literal).join(', ')})`,
  );
  const aliases = columns.map((_, place) => `c${place + 1}`).join(', ');
  // PostgreSQL would fold a single row into constants, and give the table other types than a real source does.
  const fence = adapter === 'postgres' ? '\n    offset 0' : '';
  return outsideJinja(
    `select\n${casts.join(',\n')}\nfrom (values\n${values.join(',\n')}${fence}\n) as frame (${aliases})${rows.length > 0 ? '' : '\nwhere false'}`,
  );
}

function snapshotFile(
  name: string,
  { clock, config, source }: ProjectSnapshot['frames'][number],
  adapter: string,
) {
  const settings = CONFIG_KEYS.filter((key) => config[key] != null).map(
    (key) => `    ${key}=${JSON.stringify(config[key], (_, value) => value ?? undefined)},\n`,
  );
  return `{% snapshot ${name} %}

{{ config(
${settings.join('')}    meta={"clock": "${clock}"},
) }}

${selectRows(source, adapter)}

{% endsnapshot %}
`;
}

const CLOCK_MACRO = `{# Each frame runs at its own clock, in place of the warehouse's. #}
{% macro snapshot_get_time() -%}
    cast('{{ model.config.meta.clock }}' as timestamp)
{%- endmacro %}
`;

const startMacro = (snapshots: ProjectSnapshot[], adapter: string) =>
  `{# The snapshot table as it stood before the first frame. #}
{% macro create_start_table() %}
${snapshots
  .flatMap(({ name, start }) =>
    start
      ? `{% call statement() %}
create schema if not exists {{ target.schema }};
create table {{ target.schema }}.${name} as
${selectRows(start, adapter)}
{% endcall %}\n`
      : [],
  )
  .join('')}{% do adapter.commit() %}
{% endmacro %}
`;

/** The commands that replay a project, in order. */
export const projectCommands = (snapshots: ProjectSnapshot[]): string[][] => [
  ...(snapshots.some(({ start }) => start) ? [['run-operation', 'create_start_table']] : []),
  ...Array.from({ length: Math.max(...snapshots.map(({ frames }) => frames.length)) }, (_, index) => [
    'snapshot',
    '--vars',
    `{frame: ${index + 1}}`,
  ]),
];

const DUCKDB_PROFILE = { type: 'duckdb', path: 'replay.duckdb', threads: 1, settings: { TimeZone: 'UTC' } };

function readme(snapshots: ProjectSnapshot[], adapter: string): string {
  const commands = projectCommands(snapshots).map(
    (args) => `dbt ${args.map((arg) => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`,
  );
  const setUp =
    adapter === 'duckdb'
      ? 'Install dbt-duckdb. The table is written to `replay.duckdb`; delete that file to start again.'
      : "Install dbt's adapter for the scenario's warehouse, and add a profile called `runback_replay` that points at an empty schema and runs in UTC.";
  const doubt = isKnownAdapter(adapter)
    ? ''
    : ' Runback has not tried this warehouse, so the column types and the `values` lists may need its spelling.';
  return `# A snapshot scenario as a dbt project

Each folder in \`frames/\` is one run of the snapshot, with that run's rows, config and clock.

${setUp}${doubt} It needs dbt 1.9 or later. Then run these here, in order:

\`\`\`sh
${commands.join('\n')}
\`\`\`

dbt runs the scenario's SQL without Runback's sandbox, so read the configs first if the scenario is someone else's.

A frame that fails in Runback fails here too; go on with the next. \`expected.csv\` is the last table as Runback has it.
`;
}

/** The text files of a dbt project in which `dbt snapshot` runs one frame of every snapshot at a time. */
export function dbtProjectFiles(snapshots: ProjectSnapshot[], adapter: string): Record<string, string> {
  const frames = snapshots.flatMap(({ name, frames }) =>
    frames.map((frame, index) => [`frames/${index + 1}/${name}.sql`, snapshotFile(name, frame, adapter)]),
  );
  const project = {
    name: 'runback_replay',
    profile: 'runback_replay',
    'snapshot-paths': ["frames/{{ var('frame', 1) }}"],
    flags: { send_anonymous_usage_stats: false, partial_parse: false },
  };
  const profiles = { runback_replay: { target: 'replay', outputs: { replay: DUCKDB_PROFILE } } };
  return {
    'README.md': readme(snapshots, adapter),
    'dbt_project.yml': stringify(project),
    'macros/clock.sql': CLOCK_MACRO,
    ...(adapter === 'duckdb' && { 'profiles.yml': stringify(profiles) }),
    ...(snapshots.some(({ start }) => start) && { 'macros/start.sql': startMacro(snapshots, adapter) }),
    ...Object.fromEntries(frames),
  };
}
