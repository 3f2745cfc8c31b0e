import type { Rules } from './config.ts';
import type { Comparison, Decision, Text } from './report.ts';

/** The run in which a decision was made. */
export interface DecisionContext {
  rules: Rules;
  comparison: Comparison;
  /** The source's column names. */
  columns: string[];
}

const shownValue = (value: Text | undefined): string => (value === '' ? "''" : (value ?? 'NULL'));

function cellChanges({ stored, incoming }: Decision, places: number[], columns: string[]): string {
  const [first = 0, ...others] = places;
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  return `${columns[first]}: ${shownValue(stored?.cells[first])} ≠ ${shownValue(incoming?.[first])}${more}`;
}

function aloneInTable({ fate, closes, stored, pitfalls }: Decision, { hardDeletes }: Rules): string {
  const why = pitfalls.includes('null-key') ? 'A NULL key matches no source row' : 'Not in the source';
  if (closes) return `${why}, so closed at ${shownValue(closes.at)}`;
  if (fate === 'unchanged') return `${why}, and already recorded as deleted`;
  if (hardDeletes === 'ignore') return `${why}, but deletes are ignored, so still open`;
  return `${why}, but its deleted flag is ${shownValue(stored?.deletedFlag)}, so still open`;
}

function aloneInSource({ fate, pitfalls }: Decision, { isFirstRun }: Comparison): string {
  if (isFirstRun) return 'First run, so inserted';
  if (pitfalls.includes('null-key')) return 'A NULL key matches nothing, so inserted';
  return fate === 'returned' ? 'Only closed versions, so inserted again' : 'No version yet, so inserted';
}

function byTime({ stored, rowTime, closes, fate }: Decision): string {
  const outcome = fate === 'missed' ? 'the change is missed' : 'left alone';
  const [from, to] = [shownValue(stored?.validFrom), shownValue(rowTime)];
  if (closes) return `${from} < ${to}, so changed`;
  if (stored?.validFrom === null || rowTime === null) return `${from} < ${to} is unknown, so ${outcome}`;
  return `${from} ${from === to ? '=' : '≥'} ${to}, so ${outcome}`;
}

function byCheck(decision: Decision, { comparison, columns }: DecisionContext): string {
  if (comparison.unstored.length > 0)
    return `${comparison.unstored.join(', ')} is not in the table, so changed`;
  const checked = decision.differing.filter((place) => comparison.checked.includes(place));
  if (checked.length > 0) return `${cellChanges(decision, checked, columns)}, so changed`;
  if (decision.fate === 'missed')
    return `${cellChanges(decision, decision.differing, columns)}, but not checked`;
  return 'Every checked column is equal, so left alone';
}

function comparisonOf(decision: Decision, context: DecisionContext): string {
  const { rules, comparison } = context;
  if (!decision.incoming) return aloneInTable(decision, rules);
  if (!decision.stored) return aloneInSource(decision, comparison);
  if (decision.fate === 'returned' && rules.hardDeletes === 'new_record')
    return 'Its open version is a deletion record, so changed';
  return rules.strategy === 'timestamp' ? byTime(decision) : byCheck(decision, context);
}

/** The comparison that decided a row's fate, in the row's own values. The stored value stands first. */
export function decisionInWords(decision: Decision, context: DecisionContext): string {
  if (decision.fate === null) return '';
  const dropped = decision.opens?.dropped ? '; the MERGE drops the insert' : '';
  return comparisonOf(decision, context) + dropped;
}
