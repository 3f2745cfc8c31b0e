import { LRUCache } from 'lru-cache';
import type { Statement } from './parameters.ts';

export interface Answer {
  names: string[];
  columns: unknown[][];
}

const MOST_ANSWERS = 500;
const MOST_BYTES = 64 * 2 ** 20;
const BYTES_PER_VALUE = 24;

function roughBytes(value: unknown): number {
  let bytes = BYTES_PER_VALUE + (typeof value === 'string' ? value.length : 0);
  if (typeof value === 'object')
    for (const item of Array.isArray(value) ? value : Object.values(value ?? {})) bytes += roughBytes(item);
  return bytes;
}

/** The screens of one run ask much the same, often at once. Each query runs once until the database changes. */
export class KeptAnswers {
  readonly #kept = new LRUCache<string, { answer: Promise<Answer> }>({
    max: MOST_ANSWERS,
    maxSize: MOST_BYTES,
    maxEntrySize: MOST_BYTES / 4,
  });

  to(statement: Statement, ask: () => Promise<Answer>): Promise<Answer> {
    const key = JSON.stringify(statement);
    const known = this.#kept.get(key);
    if (known) return known.answer;
    const answer = ask();
    const isCurrent = () => this.#kept.peek(key)?.answer === answer;
    this.#kept.set(key, { answer }, { size: key.length });
    answer.then(
      ({ columns }) =>
        isCurrent() && this.#kept.set(key, { answer }, { size: key.length + roughBytes(columns) }),
      () => isCurrent() && this.#kept.delete(key),
    );
    return answer;
  }

  forget(): void {
    this.#kept.clear();
  }
}
