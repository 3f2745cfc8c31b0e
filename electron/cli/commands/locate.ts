import { rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Command, InvalidArgumentError } from 'commander';
import type { EngineClient } from '../../../shared/contract/index.ts';
import { DEFAULT_COMMANDS, type Lookup, type StageQuery } from '../../../shared/contract/stages.ts';
import { Refusal } from '../../../shared/errors.ts';
import { MAY_BE_CREATOR } from '../../../shared/pull-words.ts';
import { counted, formatBytes, formatSeconds, formatStart, shortId } from '../../../shared/words.ts';
import { allRows } from '../all-rows.ts';
import type { AddCommand, Cli } from '../command.ts';
import { printJson, printMessage, printTable, printText } from '../output.ts';
import { showingRebuild } from '../progress.ts';
import { snakeCased } from '../snake-case.ts';
import { unwritable } from '../unwritable.ts';

interface Options {
  project?: string;
  commands?: string;
  targetPath?: string;
  out?: string;
  lines: number;
  json?: true;
}

const LOOKUPS: Record<Lookup, string> = {
  last: 'the last finished run that has a target/, as SYSTEM$DBT_GET_LAST_RUN_TARGET',
  'last-successful': 'the last such run that succeeded',
  'last-failed': 'the last such run that failed',
};
const OUT_FOLDER = ['--out <folder>', 'write its target/ as this new folder, for dbt --state'] as const;

async function writeTarget(client: EngineClient, id: string, out: string, said: string[]): Promise<void> {
  const { folder, files, notes } = await client.stages.writeTarget({ id, folder: resolve(out) });
  for (const note of notes) if (!said.includes(note)) printMessage(note);
  printMessage(`Wrote ${counted(files, 'file')} to ${folder}. Give dbt that folder with --state.`);
}

async function lookUp(client: EngineClient, lookup: Lookup, { out, json, ...filters }: Options) {
  const { run, location, notes } = await showingRebuild(client, () =>
    client.stages.locate({ lookup, ...filters }),
  );
  if (json) printJson(snakeCased(run));
  else if (run) {
    printText(location ?? '');
    printMessage(
      `Run ${shortId(run.runId)}: dbt ${run.command}, ${run.status}, started ${formatStart(run)}.`,
    );
  } else printMessage(`No run matches. Commands considered: ${filters.commands}.`);
  for (const note of notes) printMessage(note);
  if (out && !run) throw new Refusal(`No run matches, so ${out} was not written.`);
  if (out && run) await writeTarget(client, run.runId, out, notes);
}

function required(query: StageQuery, what: 'artifacts' | 'archive' | 'target', name: string) {
  const located = query[what];
  if (located) return located;
  const lacks = query.runId ? `has this run, but not ${name}` : 'knows this query only from an export';
  throw new Refusal(
    `${query.id}: the library ${lacks}. \`runback locate query ${query.id}\` shows what it has.`,
  );
}

async function showArtifacts(client: EngineClient, query: StageQuery, { json }: Options) {
  const located = required(query, 'artifacts', 'its folder');
  const files = await allRows((range) => client.files.list({ runId: query.runId ?? '', ...range }));
  if (json) return printJson(snakeCased({ ...located, runId: query.runId, files }));
  printText(located.location);
  printTable(
    ['FILE', 'SIZE', 'WRITTEN BY'],
    files.map(({ name, size, role }) => [
      name,
      size && formatBytes(size),
      role === 'own' ? 'this run' : role,
    ]),
  );
}

async function showArchive(client: EngineClient, query: StageQuery, { out, json }: Options) {
  const located = required(query, 'archive', 'its dbt_artifacts.zip');
  if (json) printJson(snakeCased(located));
  else printText(located.location);
  if (!out) return;
  const pieces = [];
  for await (const piece of await client.stages.archive({ id: query.id }))
    pieces.push(Buffer.from(piece, 'base64'));
  await writeFile(out, pieces, { flag: 'wx', mode: 0o600 }).catch(async (error) => {
    if (error.code === 'EEXIST') throw new Refusal(`${out} exists, and Runback overwrites nothing.`);
    if (error.syscall !== 'open') await rm(out);
    unwritable(out)(error);
  });
  printMessage(`Wrote ${out}, byte for byte.${query.holdsSecrets ? ' It holds credentials, unmasked.' : ''}`);
}

async function showTarget(client: EngineClient, query: StageQuery, { out, json }: Options) {
  const located = required(query, 'target', 'anything in its target/');
  if (json) printJson(snakeCased(located));
  else printText(located.location);
  for (const note of query.notes) printMessage(note);
  if (out) await writeTarget(client, query.id, out, query.notes);
}

async function showLog(client: EngineClient, query: StageQuery, { lines, json }: Options) {
  let tail: string[] = [''];
  if (query.log) {
    for await (const piece of await client.files.export(query.log)) {
      tail = tail.concat(((tail.pop() ?? '') + piece).split(/\r?\n/)).slice(-lines - 1);
    }
    if (tail.at(-1) === '') tail.pop();
  } else if (query.queryId && query.eventLines > 0) {
    printMessage("The library lacks this query's dbt.log. These are its lines in the event table.");
    const { queryId } = query;
    const events = await allRows((range) => client.stages.eventLines({ queryId, ...range }));
    tail = events.flatMap(({ loggedAt, level, message }) =>
      `${loggedAt ?? 'undated'} [${level}] ${message}`.split('\n'),
    );
  } else throw new Refusal(`${query.id}: the library has neither its dbt.log nor lines of the event table.`);
  const shown = tail.slice(-lines).map((line) => stripVTControlCharacters(line));
  if (json) printJson(shown);
  else printText(shown.join('\n'));
}

async function showQuery(client: EngineClient, query: StageQuery, { json }: Options) {
  const { queryId, execution } = query;
  const spans = queryId ? await allRows((range) => client.stages.eventSpans({ queryId, ...range })) : [];
  if (json) return printJson(snakeCased({ ...query, spans }));
  const facts = {
    Run: query.runId ?? 'its files are not in the library',
    Object: query.objectName,
    Kind: query.deploy ? "a deploy's automatic compile" : 'execution',
    Command: [query.command, execution?.args].filter(Boolean).join(' '),
    Status: execution?.state ?? query.status,
    Started:
      execution?.startAsWritten && !query.startedAt
        ? `${execution.startAsWritten}, as written`
        : formatStart({ ...query, localTime: null }),
    User: query.mayBeCreator ? `${query.userName}? ${MAY_BE_CREATOR}` : query.userName,
    Error: execution?.errorMessage,
    Artifacts: query.artifacts?.location,
    Archive: query.archive?.location,
    Log: query.log?.location,
    'Event table':
      query.eventLines + spans.length > 0 &&
      `${counted(query.eventLines, 'log line')}, ${counted(spans.length, 'span')}`,
  };
  printTable(
    ['Query', queryId ?? 'unknown'],
    Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  if (spans.length === 0) return;
  printText('');
  printTable(
    ['SPAN', 'STATUS', 'TOOK'],
    spans.map(({ name, status, durationS }) => [name, status, formatSeconds(durationS)]),
  );
}

function lineCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

function byQuery(locate: Command, cli: Cli, name: string, description: string, show: typeof showQuery) {
  return locate
    .command(name)
    .description(description)
    .argument('<query>', 'a query id, a run id, or a unique prefix')
    .option('--json', 'print JSON')
    .action((id: string, options: Options, command) =>
      cli.withEngine(command, async (client) =>
        show(client, await showingRebuild(client, () => client.stages.query({ id })), options),
      ),
    );
}

export const addLocate: AddCommand = (program, cli) => {
  const locate = program
    .command('locate')
    .description("find a run as Snowflake's lookup functions do, offline");
  for (const [lookup, description] of Object.entries(LOOKUPS) as [Lookup, string][]) {
    locate
      .command(lookup)
      .description(description)
      .option('--project <name>', 'by name or Snowflake object; needed if the library has several')
      .option('--commands <list>', 'the dbt commands to consider', DEFAULT_COMMANDS)
      .option('--target-path <path>', 'only runs that used this --target-path')
      .option(...OUT_FOLDER)
      .option('--json', 'print its row of the runs view, or null')
      .action((options: Options, command) =>
        cli.withEngine(command, (client) => lookUp(client, lookup, options)),
      );
  }
  byQuery(locate, cli, 'query', "a query's history row, spans and files", showQuery);
  byQuery(
    locate,
    cli,
    'artifacts',
    'its folder, as SYSTEM$LOCATE_DBT_ARTIFACTS, and the files in it',
    showArtifacts,
  );
  byQuery(locate, cli, 'archive', 'its zip, as SYSTEM$LOCATE_DBT_ARCHIVE', showArchive).option(
    '--out <file>',
    'write the zip, unmasked, as this new file',
  );
  byQuery(locate, cli, 'log', 'the end of its dbt.log, as SYSTEM$GET_DBT_LOG', showLog).option(
    '--lines <count>',
    'how many lines',
    lineCount,
    1000,
  );
  byQuery(locate, cli, 'target', 'its target/', showTarget).option(...OUT_FOLDER);
};
