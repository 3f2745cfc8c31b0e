-- The index's own tables. All of it is derived from the originals and the journal.
-- Clocks and instants are microseconds. Rows hang on a content_id, which equal parts share.
create schema store;

create table store.meta (name varchar, value varchar);

create table store.archives (
  archive_id varchar, name varchar, origin varchar, imported_at varchar, bytes bigint, sample boolean,
  position integer,
  gaps varchar, -- JSON: [{path, message}]
  secrets varchar -- JSON: paths
);

-- See part.ts for the columns.
create table store.parts (
  part_id integer, archive_id varchar, content_id integer, kind varchar, path varchar, folder varchar,
  own_run_id varchar, has_id boolean, matched_run_id varchar, run_id varchar,
  digest varchar, claim varchar, weight integer, schema_version integer, newest_known_version integer,
  dbt_version varchar,
  project varchar, adapter varchar, target varchar, command varchar, command_line varchar,
  options varchar, vars varchar, retried_command varchar,
  status varchar, error varchar, lost_batches varchar, lists_runtime_errors boolean, lists_stand_ins boolean,
  started_at bigint, generated_at bigint, worked_at bigint,
  layout varchar, overlap varchar, has_start boolean, has_debug boolean, dated boolean, first_clock bigint, last_clock bigint,
  parsed_clock bigint,
  query_id varchar, query_id_inferred boolean, object_name varchar, folder_project varchar, folder_adapter varchar,
  target_path varchar, in_deploy boolean
);

-- A node as its manifest defines it, stored once however many runs have it.
create table store.definitions (
  definition_id uuid, unique_id varchar, resource_type varchar, name varchar, enabled boolean,
  package varchar, path varchar, database varchar, schema varchar, alias varchar, relation varchar,
  materialized varchar, language varchar, description varchar, checksum varchar, raw_code varchar,
  config json,
  columns json, -- [{name, type, description}]
  details json, -- see definitionOf in artifacts/manifest.ts
  facts json -- see artifacts/catalog-facts.ts
);

-- Compiled SQL, stored once likewise.
create table store.texts (text_id uuid, text varchar);

-- The nodes of a manifest.
create table store.members (content_id integer, unique_id varchar, definition_id uuid, compiled_id uuid, run_path varchar);

-- Its macros, dbt's own included. A macro's code is its definition's raw_code.
create table store.macros (content_id integer, definition_id uuid);

-- Its `disabled` section, where one unique id can have several definitions.
create table store.disabled (content_id integer, definition_id uuid);

-- Its groups, with their owners as dbt wrote them.
create table store.groups (content_id integer, name varchar, owner json);

create table store.edges (content_id integer, parent_id varchar, child_id varchar);

create table store.catalog (content_id integer, unique_id varchar, columns json, facts json);

-- `node` is a unique id or, where a log gives none, a label such as 'model analytics.orders'.
create table store.results (
  content_id integer, node varchar, seq integer, status varchar, message varchar, failures double,
  duration_s double, thread varchar, started_at bigint, ended_at bigint, compile_s double, run_s double,
  rows_affected double, query_id varchar, adapter_response varchar, compiled_id uuid,
  loaded_at bigint, age_s double -- of a source's last load; an age alone says that dbt found none
);

create table store.events (
  content_id integer, node varchar, seq integer, clock bigint, level varchar, thread varchar, phase varchar,
  message varchar using compression zstd, -- half the size of DuckDB's own choice, and quicker to write
  jinja boolean -- true if the log says that log() or print() wrote it, otherwise null
);

-- A statement's node is that of its event, and its SQL the event's message from sql_offset on.
create table store.statements (
  content_id integer, seq integer, sql_offset integer, duration_s double, response varchar, query_id varchar
);

-- Worked out from the parts by assemble-runs.ts.
create table store.runs (
  run_id varchar, query_id varchar, object_name varchar, project_key varchar, project varchar, target varchar,
  command varchar, command_line varchar, status varchar, dbt_version varchar, adapter varchar,
  started_at bigint, ended_at bigint, duration_s double,
  options varchar, -- JSON, see logs/run-options.ts; null if no file records them
  vars varchar, -- `--vars`, as JSON or YAML; null likewise
  local_start bigint, -- the log's first clock, if the run cannot be dated
  position integer, -- orders undated runs as their logs do
  conflicting boolean, sample boolean, has_artifacts boolean, has_debug_log boolean,
  error varchar, notices varchar,
  results integer, failed integer, warned integer, skipped integer,
  deploy boolean, user_name varchar,
  overlap varchar, -- of the log that is shown; see logs/overlaps.ts
  task varchar, -- the command or, for a `dbt retry` whose results name it, the one that it repeated
  -- What the run's own files say; join-exports.ts adds what Snowflake's exports do.
  own_object_name varchar, own_project_key varchar, own_deploy boolean,
  -- After the journal's changes to projects; see place-runs.ts.
  project_id varchar, project_name varchar
);

-- Which contents make up a run. A log can be stitched from ranges of several.
create table store.run_contents (
  run_id varchar, kind varchar, content_id integer, from_seq integer, to_seq integer, seq_shift integer,
  clock_shift bigint, -- to UTC if the run is dated, otherwise to the clock of the log's first range
  timed boolean, -- false if the log has no times, so that its clocks mean nothing
  dated boolean, gives_events boolean, gives_results boolean, gives_statements boolean,
  only_status varchar -- if set, it gives only the results that have this status
);

-- Files that hold rows of Snowflake's execution history (kind 'history') or event table ('events').
create table store.exports (export_id integer, archive_id varchar, kind varchar, path varchar);

-- See stages/exports/history.ts for the columns.
create table store.history (
  export_id integer, query_id varchar, object_name varchar, object_type varchar, started_at bigint, ended_at bigint,
  start_as_written varchar, user_name varchar, command varchar, args varchar, state varchar, error_code varchar,
  error_message varchar, warehouse varchar, dbt_version varchar, source varchar
);

-- One row for each query in the history, worked out by join-exports.ts.
create table store.executions (
  query_id varchar, object_name varchar, object_type varchar, started_at bigint, ended_at bigint,
  start_as_written varchar, user_name varchar, command varchar, args varchar, state varchar, error_code varchar,
  error_message varchar, warehouse varchar, dbt_version varchar, source varchar,
  archive_id varchar, path varchar, conflicting boolean, sample boolean
);

-- See stages/exports/events.ts for the columns. Exports that overlap hold a row under the same event_id.
create table store.telemetry (
  export_id integer, event_id uuid, seq integer, query_id varchar, kind varchar, object_name varchar, deploy boolean,
  user_name varchar, started_at bigint, logged_at bigint, level varchar, message varchar, name varchar, status varchar,
  attributes json
);

-- What the history and the event table together say of each query.
create table store.queries (
  query_id varchar, object_name varchar, user_name varchar, deploy boolean, started_at bigint, sample boolean
);

-- Each dbt_project.yml, vars.yml and catalogs.yml, masked.
create table store.project_files (archive_id varchar, folder varchar, file varchar, text varchar);

-- The files that may be seeds.
create table store.csv_files (archive_id varchar, path varchar);

-- Copies of a project's own files in Snowflake: `versions/live`, or a numbered version.
create table store.live_stages (archive_id varchar, folder varchar, object_name varchar, version varchar);

-- The journal's changes to projects, folded.
create table store.project_names (project_id varchar, name varchar);
create table store.project_merges (project_key varchar, project_id varchar);
create table store.project_moves (run_id varchar, project_id varchar);

-- Work space of one load: which staged parts are new, and the names of their nodes.
create table store.loading_parts (part bigint, content_id integer, skipped_hour_at bigint, node_names json);
