// dbt processes that write one text log at once. Their lines look alike, and go to the one that started last,
// which so ends more than once.

import { skipsParsing } from './commands.ts';
import { OUTCOME } from './core-facts.ts';
import { DAY, SECOND } from './record.ts';

/** `cut`: its later lines went to another invocation. `mixed`: it may hold another's lines. */
export type Overlap = 'cut' | 'mixed';

const CLOSING_SUMMARY = /^(?:Finished running \d+ .* in |Done\. PASS=|=+ Execution Summary)/;

/** How long after the start that dbt times it from a command may write its first line. */
const FIRST_LINE_LAG = { least: -SECOND, most: 5 * SECOND };

/** How many processes may start while one runs. It keeps the search for an outcome's process short. */
const MOST_OUTLASTED = 300;

const NODE_AT_WORK = /^(?:\d+ of \d+ |(?:Began|Finished) running node )/;

/** Such a line belongs to a process that is well under way, never to one that is about to start. */
export const isUnderWay = (message: string): boolean =>
  [NODE_AT_WORK, CLOSING_SUMMARY, OUTCOME].some((pattern) => pattern.test(message));

interface Outcome {
  command: string;
  succeeded: boolean;
  startClock: number;
}

/** The lines that a process writes once, as it ends. One that a job merely prints again has the same time and words. */
export class Endings {
  /** A node's line came after the process's own last one. */
  areFollowedByWork = false;
  readonly #summaries = new Map<string, Set<string>>();
  readonly #outcomes = new Map<string, Outcome>();

  read(message: string, clock: number): void {
    if (CLOSING_SUMMARY.test(message)) {
      const kind = message.slice(0, 4);
      this.#summaries.set(kind, (this.#summaries.get(kind) ?? new Set<string>()).add(`${clock} ${message}`));
    }
    const [line, command = '', word, seconds] = OUTCOME.exec(message) ?? [];
    if (!line) return;
    const startClock = clock - Number(seconds) * SECOND;
    this.#outcomes.set(line, { command, succeeded: word === 'succeeded', startClock });
  }

  get summaries(): number {
    return Math.max(0, ...[...this.#summaries.values()].map(({ size }) => size));
  }

  /** From dbt Core 1.5 on. */
  get outcomes(): Outcome[] {
    return [...this.#outcomes.values()];
  }
}

interface Process {
  command: string | null;
  status: string | null;
  firstClock: number;
  endings: Endings;
}

/** A text log has only times of day. */
function fits({ command, firstClock }: Process, outcome: Outcome): boolean {
  const { least, most } = FIRST_LINE_LAG;
  const lag = ((((firstClock - outcome.startClock - least) % DAY) + DAY) % DAY) + least;
  return lag <= most && (command ?? outcome.command) === outcome.command;
}

const ownOutcome = (process: Process) => process.endings.outcomes.find((outcome) => fits(process, outcome));

/** It wrote no line that could pass for a result or an error of another process. */
const isHarmless = ({ command, succeeded }: Outcome) =>
  command === 'docs serve' || (succeeded && (skipsParsing(command) || /^(?:parse|ls|list)$/.test(command)));

/** Where the earliest process stands that ended within the one at `at`, if any did. */
function firstOverlapping(processes: Process[], at: number): number | undefined {
  const process = processes[at] as Process;
  const { summaries, outcomes, areFollowedByWork } = process.endings;
  const own = ownOutcome(process);
  const foreign = outcomes.filter((outcome) => outcome !== own && !isHarmless(outcome));
  const from = Math.max(0, at - MOST_OUTLASTED);
  const owners = foreign
    .map((outcome) =>
      processes.slice(from, at).findLastIndex((other) => fits(other, outcome) && !ownOutcome(other)),
    )
    .filter((index) => index >= 0);
  if (owners.length > 0) return from + owners.reduce((a, b) => Math.min(a, b));
  const hasStranger = areFollowedByWork || foreign.length > (own ? 0 : 1);
  const others = Math.max(summaries - 1, Number(hasStranger));
  if (others === 0) return undefined;
  // Without a time to go by, they are those that break off just before it.
  let first = at;
  while (at - first < others && processes[first - 1]?.status === null) first--;
  return first;
}

/** Takes the invocations of one layout, in the order of their starts. */
export function overlapsAmong<Started extends Process>(processes: Started[]): Map<Started, Overlap> {
  const overlaps = new Map<Started, Overlap>();
  for (const at of processes.keys()) {
    const first = firstOverlapping(processes, at);
    if (first === undefined) continue;
    for (const [index, process] of processes.slice(first, at + 1).entries()) {
      if (index > 0 || first === at) overlaps.set(process, 'mixed');
      else if (!overlaps.has(process)) overlaps.set(process, 'cut');
    }
  }
  return overlaps;
}
