import { LIMITS } from '../archive/limits.ts';
import { type Member, within } from '../archive/member.ts';
import { rotationOf } from '../archive/paths.ts';
import type { InvocationSink, LoggedInvocation } from '../logs/invocation.ts';
import { InvocationSplitter } from '../logs/invocation-splitter.ts';
import { splitQueryLog } from '../logs/query-log.ts';
import { RecordSplitter } from '../logs/record-splitter.ts';
import type { Masker } from '../secrets/mask.ts';
import { identity, PartFacts } from './part.ts';
import type { StagedPart } from './reading.ts';
import type { StagedRows } from './staged-rows.ts';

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

interface Opened {
  part: number;
  path: string;
  hasDebug: boolean;
}

const quotedNames = new Map<string | null, string>();

function quoted(name: string | null): string {
  const known = quotedNames.get(name);
  if (known) return known;
  const text = JSON.stringify(name);
  quotedNames.set(structuredClone(name), text);
  return text;
}

function sinkFor(opened: Opened, rows: StagedRows): InvocationSink {
  const { part } = opened;
  return {
    event({ seq, clock, level, thread, phase, slot, message }) {
      opened.hasDebug ||= level === 'debug' || phase === 'compile';
      // By hand, which for the millions of events in a large log is three times as fast.
      const place = `"part":${part},"seq":${seq},"clock":${clock},"phase":"${phase}","slot":${slot}`;
      rows.addJson(
        'events',
        `{${place},"level":${quoted(level)},"thread":${quoted(thread)},"message":${JSON.stringify(message)}}`,
      );
    },
    statement: ({ seq, slot, sqlOffset, durationSeconds, response, queryId }) =>
      rows.add('statements', {
        part,
        seq,
        slot,
        sql_offset: sqlOffset,
        duration_s: durationSeconds,
        response,
        query_id: queryId,
      }),
  };
}

/** `dbt.log.legacy` of 1.0 to 1.4 holds only warnings of Python libraries, in dbt's old layout. */
const isLibraryNoise = ({ layout, hasStart, nodeNames }: LoggedInvocation) =>
  layout === 'legacy' && !hasStart && nodeNames.every((name) => name === null);

function stage(invocation: LoggedInvocation, { part, path, hasDebug }: Opened, rows: StagedRows): StagedPart {
  for (const { durationSeconds, ...result } of invocation.results) {
    rows.add('results', { part, ...result, duration_s: durationSeconds });
  }
  const facts = PartFacts.parse({
    ...invocation,
    ...identity(invocation.invocationId, invocation.fingerprint),
    kind: invocation.layout === 'query_log' ? 'query_log' : 'log',
    path,
    hasDebug,
    weight: invocation.eventCount,
  });
  return { part, facts, nodeNames: invocation.nodeNames, skippedHourAt: invocation.skippedHourAt };
}

/** Streams the files of one log into staged rows, and gives a part for each invocation in them. */
export async function readLog(
  files: Member[],
  kind: 'log' | 'query_log',
  output: LogOutput,
): Promise<StagedPart[]> {
  const opened: Opened[] = [];
  let path = '';
  const invocations = new InvocationSplitter(output.masker, () => {
    const next = { part: output.nextPart(), path, hasDebug: false };
    opened.push(next);
    return sinkFor(next, output.rows);
  });
  const records = new RecordSplitter(invocations);

  for (const file of files) {
    path = file.path;
    const decoder = new TextDecoder();
    if (kind === 'query_log') {
      splitQueryLog(decoder.decode(await file.read(LIMITS.jsonBytes)), invocations);
      continue;
    }
    let bytes = 0;
    for await (const chunk of within(LIMITS.logBytes, file)) {
      records.push(decoder.decode(chunk, { stream: true }));
      bytes += chunk.length;
      output.onProgress(path, file.size ? bytes / file.size : 0);
    }
    records.push(decoder.decode());
    records.end();
  }
  return invocations.finish().flatMap((invocation, index) => {
    const place = opened[index];
    const isRun = place && invocation.eventCount > 0 && !isLibraryNoise(invocation);
    return isRun ? [stage(invocation, place, output.rows)] : [];
  });
}
