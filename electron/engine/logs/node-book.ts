import { groupBy } from '../../../shared/group-by.ts';
import { bareName, typeOf } from '../../../shared/node-names.ts';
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

interface Index {
  byName: Map<string, LoggedResult[]>;
  byError: Map<string | null, LoggedResult[]>;
  failed: LoggedResult[];
}

const wentWrong = ({ status }: LoggedResult) =>
  !['success', 'pass', 'skipped', 'no-op', 'reused'].includes(status);

/**
 * The nodes that one invocation mentions. Events point at a slot and not at a name, because a node's
 * unique id often appears only after its first events, or never: then its slot keeps a label such as
 * `model analytics.orders`.
 */
export class NodeBook {
  readonly names: (string | null)[] = [];
  readonly results = new Map<number, LoggedResult>();
  /** Bare names, for questions while results still come in: each new one would have the index built again. */
  readonly failedNames = new Set<string>();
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
    if (wentWrong(result)) this.failedNames.add(bareName(this.names[result.slot] ?? ''));
    this.#index = undefined;
  }

  /** The failed node that dbt's closing summary calls by this bare name, if only one fits. */
  failedByName(name: string): LoggedResult | undefined {
    const [only, another] = this.#summarized().byName.get(name)?.filter(wentWrong) ?? [];
    return another ? undefined : only;
  }

  /** A result line names the table, which an alias or a version sets apart from its model. The last one unexplained must be it. */
  failedUnderAlias(type: string, name: string): LoggedResult | undefined {
    const { byName, failed } = this.#summarized();
    if (byName.has(name)) return undefined;
    const fits = ({ slot, message }: LoggedResult) =>
      message === null && typeOf(this.names[slot] ?? '') === type;
    const first = failed.find(fits);
    return first === failed.findLast(fits) ? first : undefined;
  }

  /** The failed node that logged this very error, if only one did. */
  failedWith(text: string): LoggedResult | undefined {
    const [only, another] = this.#summarized().byError.get(text) ?? [];
    return another ? undefined : only;
  }

  get failed(): LoggedResult[] {
    return this.#summarized().failed;
  }

  /** dbt skips the hooks after one that fails, so the start of its name is enough. */
  failedHook(start: string): LoggedResult | undefined {
    return this.#summarized().failed.find(({ slot }) => bareName(this.names[slot] ?? '').startsWith(start));
  }

  #index: Index | undefined;

  #summarized(): Index {
    if (this.#index) return this.#index;
    const results = [...this.results.values()];
    const failed = results.filter(wentWrong);
    this.#index = {
      byName: groupBy(results, ({ slot }) => bareName(this.names[slot] ?? '')),
      byError: groupBy(failed, ({ message }) => message),
      failed,
    };
    return this.#index;
  }
}
