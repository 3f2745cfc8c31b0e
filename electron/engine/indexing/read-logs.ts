import { createHash } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';
import { LIMITS } from '../archive/limits.ts';
import { type Member, within } from '../archive/member.ts';
import { rotationOf } from '../archive/paths.ts';
import type { InvocationSink } from '../logs/invocation.ts';
import { InvocationSplitter, type SortedInvocation } from '../logs/invocation-splitter.ts';
import { splitQueryLog } from '../logs/query-log.ts';
import { RecordSplitter } from '../logs/record-splitter.ts';
import type { Masker } from '../secrets/mask.ts';
import type { FoundPart } from './reading.ts';
import { identity } from './run-id.ts';
import { type EventOwner, StagedEvents } from './staged-events.ts';
import type { StagedRows } from './staged-rows.ts';

/** Strings this short are the cheapest to collect, and one wide character widens only its own piece. */
const PIECE_BYTES = 2 ** 16;

export interface LogOutput {
  rows: StagedRows;
  masker: Masker;
  nextPart(): number;
  onProgress(path: string, fraction: number): void;
}

/** Rotated files that follow each other without a gap, oldest first, since an invocation can span them. */
export function rotatedRuns(logs: Member[]): Member[][] {
  const aged = logs.map((member) => ({ member, ...rotationOf(member.path) }));
  aged.sort((a, b) => (a.set === b.set ? b.age - a.age : a.set < b.set ? -1 : 1));
  const runs: Member[][] = [];
  for (const [index, { member, set, age }] of aged.entries()) {
    const older = aged[index - 1];
    if (older?.set === set && older.age === age + 1) runs.at(-1)?.push(member);
    else runs.push([member]);
  }
  return runs;
}

interface Opened extends EventOwner {
  path: string;
  hasDebug: boolean;
}

function sinkFor(opened: Opened, events: StagedEvents, rows: StagedRows): InvocationSink {
  const { part } = opened;
  return {
    event(event) {
      opened.hasDebug ||= event.level === 'debug' || event.phase === 'compile';
      events.add(opened, event);
    },
    statement: ({ seq, sqlOffset, durationSeconds, response, queryId }) =>
      rows.add('statements', {
        part,
        seq,
        sql_offset: sqlOffset,
        duration_s: durationSeconds,
        response,
        query_id: queryId,
      }),
  };
}

/** `dbt.log.legacy` of 1.0 to 1.4 holds only warnings of Python libraries, in dbt's old layout. */
const isLibraryNoise = ({ layout, hasStart, nodeNames }: SortedInvocation) =>
  layout === 'legacy' && !hasStart && nodeNames.every((name) => name === null);

function stage(
  { results, nodeNames, ...invocation }: SortedInvocation,
  { part, digest, path, hasDebug }: Opened,
  rows: StagedRows,
): FoundPart {
  for (const { slot, seq, status, message, failures, durationSeconds, thread } of results) {
    rows.add('results', { part, slot, seq, status, message, failures, thread, duration_s: durationSeconds });
  }
  const facts: FoundPart['facts'] = {
    ...invocation,
    ...identity(invocation.invocationId, invocation.fingerprint),
    kind: invocation.layout === 'query_log' ? 'query_log' : 'log',
    path,
    digest: digest.update(invocation.overlap ?? '').digest('hex'),
    hasDebug,
    weight: invocation.eventCount,
  };
  return { part, facts, nodeNames, skippedHourAt: invocation.skippedHourAt };
}

/** Streams the files of one log into staged rows, and gives a part for each invocation in them. */
export async function readLog(
  files: Member[],
  kind: 'log' | 'query_log',
  output: LogOutput,
): Promise<FoundPart[]> {
  const opened: Opened[] = [];
  const events = new StagedEvents(output.rows);
  let path = '';
  const invocations = new InvocationSplitter(output.masker, () => {
    const next = { part: output.nextPart(), digest: createHash('sha256'), path, hasDebug: false };
    opened.push(next);
    return sinkFor(next, events, output.rows);
  });
  const records = new RecordSplitter(invocations);

  for (const file of files) {
    path = file.path;
    if (kind === 'query_log') {
      splitQueryLog(new TextDecoder().decode(await file.read(LIMITS.jsonBytes)), invocations);
      continue;
    }
    // A streaming TextDecoder would give two bytes for each character, even of ASCII.
    const decoder = new StringDecoder();
    let bytes = 0;
    for await (const chunk of within(LIMITS.logBytes, file)) {
      for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
        const text = decoder.write(chunk.subarray(at, at + PIECE_BYTES));
        records.push(bytes + at === 0 ? text.replace(/^\ufeff/, '') : text);
      }
      bytes += chunk.length;
      output.onProgress(path, file.size ? bytes / file.size : 0);
    }
    records.push(decoder.end());
    records.end();
  }
  const finished = invocations.finish();
  events.flush();
  return finished.flatMap((invocation, index) => {
    const place = opened[index];
    const isRun = place && invocation.eventCount > 0 && !isLibraryNoise(invocation);
    return isRun ? [stage(invocation, place, output.rows)] : [];
  });
}
