import { hash, randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ImportReport } from '../../../shared/contract/library.ts';
import { RunRow } from '../../../shared/contract/runs.ts';
import type { Arrival, WatchState } from '../../../shared/contract/watch.ts';
import { messageOf } from '../../../shared/errors.ts';
import { reportLines } from '../../../shared/import-words.ts';
import { gather, type Input } from '../archive/gather.ts';
import { importArchives } from '../library/import.ts';
import type { Library } from '../library/library.ts';
import { readSetting, writeSetting } from './setting.ts';
import { looksUnfinished } from './unfinished.ts';

const PAUSE_MS = 1000;
/** A large folder is looked at less often, so that watching takes a thirtieth of the time at most. */
const PAUSE_PER_SCAN = 30;
/** After this long without a change, what looks unfinished is taken as it is: its writer has died. */
const PATIENCE_MS = 5 * 60_000;
const MOST_ARRIVALS = 50;

interface Sighting {
  input: Input;
  /** Changes when any of its files does. */
  mark: string;
  changedAt: number;
}

async function sightingOf(input: Input): Promise<Sighting> {
  const stats = await Promise.all(input.files.map(({ diskPath }) => stat(diskPath).catch(() => undefined)));
  const facts = input.files.map(({ diskPath }, at) => [diskPath, stats[at]?.size, stats[at]?.mtimeMs]);
  const changedAt = stats.reduce((latest, one) => Math.max(latest, one?.mtimeMs ?? 0), 0);
  return { input, mark: hash('sha256', JSON.stringify(facts)).slice(0, 24), changedAt };
}

/** Imports what arrives in a folder. It looks rather than listens, since network drives send no events. */
export class Watcher {
  /** Emits `state`. */
  readonly events = new EventEmitter().setMaxListeners(0);
  state: WatchState = { folder: null, problem: null, waiting: [], arrivals: [], failed: [] };
  readonly #library: Library;
  #stop = new AbortController();
  #taken = new Set<string>();
  /** Those that failed through no fault of their files, as on a full disk. The next start tries them again. */
  readonly #unlucky = new Set<string>();
  /** The last look's marks, with whether each looked unfinished once that has been worked out. */
  #seen = new Map<string, boolean | undefined>();

  constructor(library: Library) {
    this.#library = library;
    const { folder, taken } = readSetting(library.paths.folder);
    this.#start(folder, taken);
  }

  set(folder: string | null): void {
    if (folder === this.state.folder) return;
    writeSetting(this.#library.paths.folder, { folder, taken: [] });
    this.#start(folder, []);
  }

  #start(folder: string | null, taken: string[]): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    [this.#taken, this.#seen] = [new Set(taken), new Map()];
    this.#unlucky.clear();
    this.#change({ folder, problem: null, waiting: [], arrivals: [] });
    if (folder) void this.#watch(folder, AbortSignal.any([this.#stop.signal, this.#library.closing]));
  }

  async #watch(folder: string, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      let pause = PAUSE_MS;
      try {
        const started = performance.now();
        const sightings = await this.#look(folder);
        pause = Math.max(pause, (performance.now() - started) * PAUSE_PER_SCAN);
        const ready = await this.#sort(sightings, signal);
        if (ready.length > 0) await this.#take(ready, sightings, signal);
        // What is on its way need not wait out a large folder's long pause twice.
        if (this.state.waiting.length > 0) pause = Math.max(PAUSE_MS, pause / 10);
      } catch (error) {
        if (!signal.aborted) this.#change({ problem: messageOf(error) });
      }
      await sleep(pause, undefined, { signal, ref: false }).catch(() => {});
    }
  }

  async #look(folder: string): Promise<Sighting[]> {
    const { inputs, refused } = await gather([folder], this.#library.paths.folder);
    const unreadable = refused.find(({ reason }) => !reason.startsWith(`${folder} holds no`));
    if (unreadable)
      throw new Error(`${unreadable.reason} Runback keeps looking, and carries on when it can be read.`);
    return Promise.all(inputs.map(sightingOf));
  }

  /** Gives those that are new, have not changed since the last look, and seem whole. */
  async #sort(sightings: Sighting[], signal: AbortSignal): Promise<Sighting[]> {
    const seen = new Map<string, boolean | undefined>();
    const [ready, waiting]: [Sighting[], string[]] = [[], []];
    for (const sighting of sightings.filter(({ mark }) => !this.#taken.has(mark))) {
      const { input, mark, changedAt } = sighting;
      const isStill = this.#seen.has(mark);
      const isAbandoned = Date.now() - changedAt > PATIENCE_MS;
      if (isStill && !isAbandoned) seen.set(mark, this.#seen.get(mark) ?? (await looksUnfinished(input)));
      else seen.set(mark, undefined);
      if (isStill && !seen.get(mark)) ready.push(sighting);
      else waiting.push(input.origin);
    }
    signal.throwIfAborted();
    this.#seen = seen;
    if (this.state.problem || String(waiting) !== String(this.state.waiting))
      this.#change({ problem: null, waiting });
    return ready;
  }

  async #take(ready: Sighting[], all: Sighting[], signal: AbortSignal): Promise<void> {
    const library = this.#library;
    const runsWhere = (condition: string, values = {}) =>
      library.read(() =>
        library.db.rows(
          RunRow,
          `from store.run_list where ${condition} order by started_at nulls first, position`,
          values,
        ),
      );
    const failedBefore = new Set((await runsWhere("status = 'error'")).map(({ runId }) => runId));
    const inputs = ready.map(({ input }) => input);
    const report = await importArchives(
      library,
      { inputs, refused: [] },
      { sample: false, signal, onProgress() {} },
    );
    const runIds = report.imported.flatMap((archive) => archive.runIds);
    const runs = runIds.length > 0 ? await runsWhere('list_contains($runIds, run_id)', { runIds }) : [];
    signal.throwIfAborted();

    const at = new Date().toISOString();
    const linesOf = (part: Partial<ImportReport>) =>
      reportLines({ imported: [], skipped: [], refused: [], runToOpen: null, ...part });
    const arrivals: Omit<Arrival, 'id'>[] = [
      ...report.imported.map((archive) => ({
        name: archive.name,
        at,
        runs: runs.filter(({ runId }) => archive.runIds.includes(runId)),
        lines: linesOf({ imported: [archive] }),
      })),
      ...report.refused.map((one) => ({ name: one.name, at, runs: [], lines: linesOf({ refused: [one] }) })),
    ];
    for (const { mark } of ready) this.#taken.add(mark);
    this.#change({
      arrivals: [
        ...arrivals.map((arrival) => ({ ...arrival, id: randomUUID() })),
        ...this.state.arrivals,
      ].slice(0, MOST_ARRIVALS),
      failed: [
        ...this.state.failed,
        ...runs.filter(({ runId, status }) => status === 'error' && !failedBefore.has(runId)),
      ],
    });
    const unlucky = report.refused.filter(({ reason }) => /disk is full|could not be imported/.test(reason));
    for (const { mark, input } of ready)
      if (unlucky.some(({ name }) => name === input.name)) this.#unlucky.add(mark);
    const done = all.filter(({ mark }) => this.#taken.has(mark) && !this.#unlucky.has(mark));
    writeSetting(library.paths.folder, { folder: this.state.folder, taken: done.map(({ mark }) => mark) });
  }

  #change(changes: Partial<WatchState>): void {
    this.state = { ...this.state, ...changes };
    this.events.emit('state');
  }
}
