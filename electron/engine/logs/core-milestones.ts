// The lines with which dbt Core ends a phase. Each is matched in full, since a project's own `log()` may well
// begin with the same words. DuckDB's RE2 runs these patterns too.

export const PARSED = /^Found (?:\d+ [\w -]+, )*\d+ macros\b/;
export const NODES_FINISHED =
  /^Finished running .* in (?:\d+ hours \d+ minutes and [\d.]+ seconds \([\d.]+s\)|[\d.]+s)\.$/;
export const TOTALS = /^\n?Done\. PASS=\d+ WARN=\d+ ERROR=(\d+)/;
/** dbt says so before its summary after Ctrl+C, and also when an on-run-end hook raises. */
export const CUT_SHORT = /^Exited because of keyboard interrupt\.?$/;

/** How `compile` and `source freshness` end. */
export const isBareDone = (message: string, command: string | null): boolean =>
  /^\n?Done\.$/.test(message) && !/^(?:build|run|test|seed|snapshot|run-operation)$/.test(command ?? '');
