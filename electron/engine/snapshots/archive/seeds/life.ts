// One life of a snapshot's table: from the run that created it to the next that did.

import { createdTable, type Execution } from '../executions.ts';
import { disturbance } from './doubts.ts';
import type { Write } from './writes.ts';

/** A new alias or schema begins another table, and the old one goes on if the change is undone. */
export function lifeAround(all: Execution[], runId: string): Execution[] {
  const { table } = all.find((one) => one.runId === runId) ?? all.at(-1) ?? {};
  const executions = all.filter((one) => !table || !one.table || one.table === table);
  const own = executions.findIndex((execution) => execution.runId === runId);
  const here = own < 0 ? executions.length : own;
  const start = executions.findLastIndex((execution, index) => index <= here && createdTable(execution));
  const next = executions.findIndex((execution, index) => index > here && createdTable(execution));
  return executions.slice(Math.max(start, 0), next < 0 ? undefined : next);
}

/** What else wrote to the table in the life of these builds. It began earlier, unless the first created the table. */
export function intrusionsAmong(builds: Write[], isFromCreation: boolean, writes: Map<string, Write[]>) {
  const [first, last] = [builds[0], builds.at(-1)];
  if (!first || !last) return [];
  const all = writes.get(last.table) ?? [];
  const isOwn = ({ kind, uniqueId, run }: Write) =>
    kind === 'build' && uniqueId === last.uniqueId && !run.isOtherTarget;
  const from = isFromCreation ? first.place : -Infinity;
  const to = all.find((write) => write.place > last.place && isOwn(write))?.place ?? Infinity;
  return all.flatMap((write) => {
    if (isOwn(write) || write.place < from || write.place > to) return [];
    const cause = disturbance(write) ?? `was written under another name, \`${write.uniqueId}\``;
    return { run: write.run, reason: `The snapshot's table ${cause}.` };
  });
}
