// Holds what Runback says of a recorded day against what dbt did.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { groupBy } from '../../../shared/group-by.ts';
import { CONFIG_KEYS } from '../../../shared/snapshots/config.ts';
import { libraryWith } from '../../support/library.js';
import { replayTables, testReplayer } from '../../support/replay.js';

/** A time during the day becomes the number of its run, since the clock is only inferred. So ids are left aside. */
function comparable({ columns, rows }, runs) {
  const plain = (cell, place) => {
    if (columns[place] === 'dbt_scd_id') return null;
    const time = /^\d{4}-\d\d-\d\d /.test(cell) && Date.parse(`${cell.replace(/\+00$/, '')}Z`);
    const run = runs.findLastIndex(({ began }) => Date.parse(began) <= time);
    // PostgreSQL spells a whole float without its zero.
    return run < 0 ? (cell?.replace(/^(\d+)\.0$/, '$1') ?? null) : `run ${run}`;
  };
  return { columns, rows: rows.map((row) => JSON.stringify(row.map(plain))).sort() };
}

async function compareReplay(replay, executions, runs, tally) {
  const { input, frameRunIds, leftOut } = replay;
  const numberOf = (runId) => runs.findIndex((run) => run.runId === runId);
  const tables = input ? await replayTables(await testReplayer({ input }), input.scenario) : [];
  for (const { reason } of leftOut) tally(reason.replace(/`[^`-][^`]*`/g, '…'));
  for (const [index, runId] of frameRunIds.entries()) {
    const { label, source, table, hasLateHooks } = executions.find((one) => one.runId === runId);
    const { rows } = input.scenario.frames[index];
    const columns = rows[0] ? Object.keys(rows[0]) : source.columns;
    // The source is read after the run, by when a later hook may have changed it.
    if (!hasLateHooks) {
      tally('sources');
      expect
        .soft(comparable({ columns, rows: rows.map(Object.values) }, runs), `source of ${label}`)
        .toEqual(comparable(source, runs));
    }
    if (leftOut.some((unknown) => numberOf(unknown.runId) < numberOf(runId))) continue;
    tally('tables');
    expect.soft(comparable(tables[index], runs), `table of ${label}`).toEqual(comparable(table, runs));
  }
}

function compareSteps(steps, { label, before, table, hasLateHooks }) {
  const kinds = steps.map(({ kind }) => kind).filter((kind) => !['inspect', 'other', 'clean'].includes(kind));
  const alters = before ? table.columns.slice(before.columns.length).map(() => 'alter') : [];
  expect.soft(kinds, `steps of ${label}`).toEqual(before ? ['stage', ...alters, 'merge'] : ['create']);
  for (const { kind, reported } of steps)
    if (reported && kind !== 'stage' && !hasLateHooks)
      expect
        .soft(Number.parseInt(reported, 10), `rows of ${label}`)
        .toBe(table.rows.length - (before?.rows.length ?? 0));
}

function compareHistory(history, executions) {
  const query = ({ code }) => code.slice(code.indexOf('\n'));
  const remarks = ({ runId, status, createdTable, configChanges, queryChanged }) => ({
    ...{ runId, status, createdTable, queryChanged },
    changed: configChanges.map(({ key }) => key),
  });
  expect.soft(history.map(remarks), `history of ${executions[0].uniqueId}`).toEqual(
    executions.map((now, index) => {
      const { runId, status, before, config } = now;
      const last = executions[index - 1] ?? now;
      return {
        ...{ runId, status, createdTable: status === 'success' && !before },
        queryChanged: query(last) !== query(now),
        changed: CONFIG_KEYS.filter(
          (key) => JSON.stringify(last.config[key]) !== JSON.stringify(config[key]),
        ),
      };
    }),
  );
}

/** Gives the number of things compared, and of runs left out for each reason. */
export async function compareDay(folder, manner) {
  const runs = JSON.parse(readFileSync(join(folder, 'real.json'), 'utf8'));
  const library = await libraryWith(join(folder, manner));
  const { onSeeds, steps, history } = library.client.archivedSnapshots;
  const targets = await library.pairs('select run_id, target from runs');
  const { invocations } = JSON.parse(readFileSync(join(folder, 'day.json'), 'utf8'));
  const hasLateHooks = invocations.map(({ files }) => /on-run-end|pre_hook/.test(JSON.stringify(files)));
  // Under `--fail-fast` dbt calls a node skipped that goes on to its end.
  const statusOf = ({ status, uniqueId }, number) => {
    const log = readFileSync(join(folder, 'runs', String(number).padStart(3, '0'), 'logs/dbt.log'), 'utf8');
    const [, word] =
      new RegExp(`(OK|ERROR) snapshot[^\\n]*\\n[^\\n]*Finished running node ${uniqueId}\\n`).exec(log) ?? [];
    return status === 'skipped' && word ? { OK: 'success', ERROR: 'error' }[word] : status;
  };
  const all = runs.flatMap(({ runId, args, snapshots }, number) =>
    snapshots.map((one) => ({
      ...one,
      status: statusOf(one, number),
      runId,
      hasLateHooks: hasLateHooks[number],
      label: `${one.uniqueId} in ${number}: ${args.join(' ')}`,
    })),
  );
  const counts = {};
  const tally = (name) => {
    counts[name] = (counts[name] ?? 0) + 1;
  };
  for (const executions of groupBy(all, ({ runId, uniqueId }) => uniqueId + targets[runId]).values()) {
    compareHistory(await history(executions[0]), executions);
    const covered = new Set();
    for (const execution of executions.filter(({ status }) => status === 'success')) {
      tally('executions');
      compareSteps(await steps(execution), execution);
      if (covered.has(execution.runId)) continue;
      const replay = await onSeeds(execution);
      for (const runId of [...replay.frameRunIds, ...replay.leftOut.map((run) => run.runId)])
        covered.add(runId);
      expect.soft([...covered], execution.label).toContain(execution.runId);
      await compareReplay(replay, executions, runs, tally);
    }
  }
  return counts;
}
