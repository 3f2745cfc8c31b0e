import type { RowFilter } from '../../shared/contract/replay.ts';
import { rulesOf } from '../../shared/snapshots/config.ts';
import type { DecisionContext } from '../../shared/snapshots/decision-words.ts';
import type { Decision } from '../../shared/snapshots/report.ts';
import { configAt } from '../../shared/snapshots/scenario.ts';
import type { Draft } from './use-draft.ts';
import type { Shown } from './use-replay.ts';

/** A key, and within one frame also a row, since duplicates share a key and an edit can change it. */
export interface Selection {
  key: string;
  row?: { frame: number; sourceRow: number | null };
}

/** What the panes share. */
export interface Bench {
  draft: Draft;
  filter: RowFilter;
  changeFilter(change: RowFilter): void;
  selection: Selection | undefined;
  select(selection: Selection): void;
}

export const selects = (selection: Selection | undefined, decision: Decision, frame: number): boolean =>
  selection?.row?.frame === frame && selection.row.sourceRow !== null
    ? selection.row.sourceRow === decision.sourceRow
    : selection?.key === decision.key && (selection.row?.frame !== frame || decision.sourceRow === null);

export const selectionOf = ({ key, sourceRow }: Decision, frame: number): Selection => ({
  key,
  row: { frame, sourceRow },
});

/** Until the user picks a row, the first one that the run did something about is explained. */
export function selectionIn({ view, frame }: Shown, picked: Selection | undefined): Selection | undefined {
  const { rows } = view.decisions;
  const telling = rows.find(({ fate }) => fate !== 'unchanged') ?? rows[0];
  const decision = picked ? rows.find((row) => selects(picked, row, frame)) : telling;
  if (!decision) return picked;
  return selectionOf(decision, frame);
}

export const contextOf = ({ input, frame, view }: Shown): DecisionContext => ({
  rules: rulesOf(configAt(input.scenario, frame)),
  comparison: view.comparison,
  columns: view.sourceColumns.map(({ name }) => name),
});
