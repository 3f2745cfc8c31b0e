import { bareName } from '../../../shared/node-names.ts';
import { ownCopy } from './own-copy.ts';

export interface LoggedResult {
  slot: number;
  seq: number;
  status: string;
  message: string | null;
  failures: number | null;
  durationSeconds: number | null;
  thread: string | null;
}

/**
 * The nodes that one invocation mentions. Events point at a slot and not at a name, because a node's
 * unique id often appears only after its first events, or never: then its slot keeps a label such as
 * `model analytics.orders`.
 */
export class NodeBook {
  readonly names: (string | null)[] = [];
  readonly results = new Map<number, LoggedResult>();
  readonly #slots = new Map<string, number>();

  slotOf(name: string): number {
    let slot = this.#slots.get(name);
    if (slot === undefined) {
      slot = this.unnamedSlot();
      this.rename(slot, name);
    }
    return slot;
  }

  unnamedSlot(): number {
    return this.names.push(null) - 1;
  }

  rename(slot: number, name: string): void {
    const own = ownCopy(name);
    this.names[slot] = own;
    this.#slots.set(own, slot);
  }

  addResult(result: LoggedResult): void {
    result.message &&= ownCopy(result.message);
    this.results.set(result.slot, result);
  }

  /** The failed node that dbt's closing summary calls by this bare name, if only one fits. */
  failedByName(name: string): LoggedResult | undefined {
    this.#failed ??= this.#indexFailures();
    return this.#failed.get(name) ?? undefined;
  }

  #failed: Map<string, LoggedResult | null> | undefined;

  #indexFailures(): Map<string, LoggedResult | null> {
    const failed = new Map<string, LoggedResult | null>();
    for (const result of this.results.values()) {
      if (['success', 'pass', 'skipped'].includes(result.status)) continue;
      const name = bareName(this.names[result.slot] ?? '');
      failed.set(name, failed.has(name) ? null : result);
    }
    return failed;
  }
}
