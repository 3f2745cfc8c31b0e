/** Runs tasks one after another. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(task);
    this.#last = result.catch(() => {});
    return result;
  }
}

/** After a failure it starts no more, but waits for those under way. */
export async function inParallel<Item>(
  items: Item[],
  atOnce: number,
  task: (item: Item) => Promise<void>,
): Promise<void> {
  const waiting = items.values();
  const errors: unknown[] = [];
  const takeRest = async () => {
    for (const item of waiting)
      if (errors.length === 0) await task(item).catch((error) => errors.push(error));
  };
  await Promise.all(Array.from({ length: atOnce }, takeRest));
  if (errors.length > 0) throw errors[0];
}

const STARTED_AHEAD = 3;

/** Gives each item with its work, which starts at once for the first few and then keeps that far ahead. */
export function startedAhead<Item, Result>(
  items: Item[],
  start: (item: Item, index: number) => Promise<Result>,
) {
  const begin = (item: Item, index: number) => {
    const started = start(item, index);
    // A failure is met when its turn comes.
    started.catch(() => {});
    return { item, index, started };
  };
  const queue = items.slice(0, STARTED_AHEAD).map(begin);
  function* inTurn() {
    for (let next = STARTED_AHEAD; queue.length > 0; next++) {
      yield* queue.splice(0, 1);
      if (next < items.length) queue.push(begin(items[next] as Item, next));
    }
  }
  return inTurn();
}

/**
 * Turns a task that reports as it goes into a stream. A slow reader gets only the newest report,
 * but always the last one. The task is aborted when the reader stops.
 */
export async function* reportsOf<Report>(
  task: (report: (value: Report) => void, signal: AbortSignal) => Promise<void>,
  signal?: AbortSignal,
): AsyncGenerator<Report> {
  const stop = new AbortController();
  const newest: Report[] = [];
  let wake = () => {};
  let isDone = false;
  const report = (value: Report) => {
    newest[0] = value;
    wake();
  };
  const running = task(report, signal ? AbortSignal.any([signal, stop.signal]) : stop.signal).finally(() => {
    isDone = true;
    wake();
  });
  running.catch(() => {});
  try {
    while (!isDone || newest.length > 0) {
      if (newest.length > 0) yield* newest.splice(0);
      else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
    await running;
  } finally {
    stop.abort();
  }
}
