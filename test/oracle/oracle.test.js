import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import {
  dbtProjectFiles,
  nodeName,
  projectCommands,
} from '../../electron/engine/snapshots/export/dbt-project.ts';
import { packProject } from '../../electron/engine/snapshots/export/pack-project.ts';
import { openScenarioFile } from '../../electron/engine/snapshots/inputs/scenario-file.ts';
import { columnEntries } from '../../shared/columns.ts';
import { columnsAt, configAt } from '../../shared/snapshots/scenario.ts';
import { tempFolder } from '../support/folders.js';
import { root } from '../support/reference.js';
import { comparable, replayTables, testReplayer } from '../support/replay.js';
import { randomHistories } from './histories.js';
import { hasPostgres, NO_POSTGRES, startPostgres } from './postgres-server.js';
import { dbtVersions, readTables, runDbt, writeFiles } from './real-dbt.js';

const { ORACLE_SEED = 1, ORACLE_HISTORIES = 30, ORACLE_FRAMES = 4, ORACLE_RECORD } = process.env;
const round = { seed: Number(ORACLE_SEED), count: Number(ORACLE_HISTORIES), frames: Number(ORACLE_FRAMES) };

/** dbt gets the rows as they were generated; nothing that it sees has been through the engine. */
const projectSnapshot = (history) => ({
  name: nodeName(history.name),
  frames: history.frames.map(({ at, rows }, index) => {
    const columns = columnEntries(columnsAt(history, index)).map(([name, type]) => ({ name, type }));
    const texts = rows.map((row) => columns.map(({ name }) => row[name]?.toString() ?? null));
    return { clock: at, config: configAt(history, index), source: { columns, rows: texts } };
  }),
});

function framesByDbt(histories, server) {
  const project = tempFolder();
  const snapshots = histories.map(projectSnapshot);
  writeFiles(project, dbtProjectFiles(snapshots, histories[0].adapter));
  const profiles = { runback_replay: { target: 'replay', outputs: { replay: server } } };
  if (server) writeFiles(project, { 'profiles.yml': JSON.stringify(profiles) });
  const runs = projectCommands(snapshots).map((args) => ({
    results: runDbt(project, args),
    tables: readTables(server?.host ?? join(project, 'replay.duckdb')),
  }));
  return snapshots.map(({ name }) =>
    runs.map(({ results, tables }) => ({
      status: results[name].status,
      ...(results[name].status === 'error' && { error: results[name].message }),
      ...(tables[name] ?? { columns: [], rows: [] }),
    })),
  );
}

async function compareWithDbt(adapter, server) {
  const histories = randomHistories({ ...round, adapter });
  const expected = framesByDbt(histories, server);
  const replayer = await testReplayer();
  const recorded = [];
  for (const [index, scenario] of histories.entries()) {
    const tables = await replayTables(replayer, scenario);
    // Where row order decides, dbt's table is one of several, and so are all that follow.
    const undecided = tables.findIndex(({ nondeterministic }) => nondeterministic);
    const decided = (frames) => frames.slice(0, undecided < 0 ? undefined : undecided);
    const errors = [...tables, ...expected[index]].flatMap(({ error }) => error ?? []).join('\n');
    expect
      .soft(comparable(decided(tables)), `${JSON.stringify(scenario)}\n${errors}`)
      .toEqual(comparable(decided(expected[index])));
    recorded.push({
      made_with: dbtVersions(),
      scenario: { ...scenario, frames: decided(scenario.frames) },
      expected: decided(expected[index]),
    });
  }
  if (ORACLE_RECORD)
    writeFileSync(
      join(ORACLE_RECORD, `recorded-${adapter}.jsonl`),
      recorded.map((vector) => `${JSON.stringify(vector)}\n`).join(''),
    );
}

test(`${round.count} random histories of seed ${round.seed} give the same tables in real dbt`, () =>
  compareWithDbt('duckdb'));

test(`${round.count} histories of seed ${round.seed} give the same tables on PostgreSQL`, ({ skip }) => {
  skip(!hasPostgres, NO_POSTGRES);
  return compareWithDbt('postgres', startPostgres());
});

test('an exported project reproduces a scenario of files, from its starting table', async () => {
  const input = await openScenarioFile(join(root, 'fixtures/snapshots/exports/customers.yml'));
  const replayer = await testReplayer({ input });
  const folder = tempFolder();
  const zip = await packProject(replayer, input.scenario);
  const entries = Object.entries(unzipSync(new Uint8Array(await zip.arrayBuffer())));
  writeFiles(folder, Object.fromEntries(entries.filter(([path]) => !path.endsWith('/'))));

  const project = join(folder, 'customers_history');
  const [, commands] = readFileSync(join(project, 'README.md'), 'utf8').split('```');
  for (const [, command] of commands.matchAll(/^dbt (.+)$/gm))
    runDbt(
      project,
      command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', '')),
    );
  const { columns, rows } = (await replayTables(replayer, input.scenario)).at(-1);
  expect(readTables(join(project, 'replay.duckdb')).customers_history).toEqual({ columns, rows });
});
