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

/** What else wrote to the table between its creation, if `builds` begin with that, and the end of their last run. */
export function intrusionsAmong(builds: Write[], isFromCreation: boolean, writes: Map<string, Write[]>) {
  const [first, last] = [builds[0], builds.at(-1)];
  if (!first || !last) return [];
  const isInLife = ({ place, run }: Write) =>
    (!isFromCreation || place > first.place) && (place < last.place || run === last.run);
  return (writes.get(last.table) ?? []).filter(isInLife).flatMap((write) => {
    // Those of other targets get a note.
    if (write.kind === 'build' && write.uniqueId === last.uniqueId) return [];
    const cause = disturbance(write) ?? `was written under another name, \`${write.uniqueId}\``;
    return { run: write.run, reason: `The snapshot's table ${cause}.` };
  });
}
