import { isRefusal, messageOf, Refusal } from '../../../../shared/errors.ts';
import type { PitfallId } from '../../../../shared/snapshots/pitfalls.ts';

/** dbt's run would fail here. That is a result of the replay, unlike a `Refusal`. */
export class RunFailure extends Error {
  constructor(
    message: string,
    readonly pitfall: PitfallId | null = null,
  ) {
    super(message);
  }
}

/** DuckDB's first line; the rest quotes our SQL, which means nothing to the user. */
export const causeOf = (error: unknown): string =>
  (messageOf(error).split('\n')[0] ?? '').replace(/^Failed to \w+ \w+: /, '');

/** Errors in values and names fail dbt's run as well. Others, such as the sandbox's own, say nothing about dbt. */
export function failureOf(error: unknown): RunFailure {
  if (error instanceof RunFailure) return error;
  if (isRefusal(error)) throw error;
  const cause = causeOf(error);
  if (
    /^Conversion Error: Unimplemented type for cast \((TIMESTAMP -> \w*INT|\w*INT\w* -> TIMESTAMP)/.test(
      cause,
    )
  )
    return new RunFailure(`A number and a time cannot share a column. ${cause}`, 'fails-after-first-run');
  if (/^(Conversion|Out of Range) Error/.test(cause)) return new RunFailure(cause, 'source-outgrew-table');
  if (/^(Binder|Catalog|Parser|Invalid Input) Error/.test(cause)) return new RunFailure(cause);
  if (/^Permission Error/.test(cause))
    throw new Refusal("A scenario's SQL cannot reach files or the network. Give the data as a frame.");
  throw new Refusal(`The replay had to stop: ${cause}`);
}
