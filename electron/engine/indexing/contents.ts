import * as z from 'zod';
import type { Queries } from '../duckdb/database.ts';
import { loadRows } from './load-rows.ts';
import type { Reading, StagedPart } from './reading.ts';
import { type StagedTable, wellFormed } from './staged-rows.ts';

/** Gives each part the id of its content, and loads the contents that the index lacks. */
export class Contents {
  readonly #db: Queries;
  readonly #ids = new Map<string, number>();
  #next: number;

  constructor(db: Queries, next: number) {
    this.#db = db;
    this.#next = next;
  }

  idOf(digest: string): number {
    return this.#ids.get(digest) ?? 0;
  }

  /** `readings` hold the staged rows of `parts`, and perhaps of others. */
  async load(parts: StagedPart[], tables: StagedTable[], readings: Reading[]): Promise<void> {
    const fresh = await this.#admit(parts);
    if (fresh.length === 0) return;
    await this.#db.append(
      'loading_parts',
      fresh.map(({ part, facts, skippedHourAt, nodeNames }) => ({
        part,
        contentId: this.idOf(facts.digest),
        skippedHourAt,
        // A line goes to a node by its thread, and the threads of two processes have the same names.
        nodeNames: wellFormed(
          JSON.stringify([null, ...(facts.overlap === 'mixed' ? nodeNames.map(() => null) : nodeNames)]),
        ),
      })),
    );
    const marks = new Set(fresh.map(({ part }) => part));
    const needed = readings.filter((reading) => reading.parts.some(({ part }) => marks.has(part)));
    await loadRows(
      this.#db,
      tables,
      needed.flatMap(({ staged }) => staged),
    );
    await this.#db.run('delete from store.loading_parts');
  }

  async #admit(parts: StagedPart[]): Promise<StagedPart[]> {
    if (parts.length === 0) return [];
    const known = await this.#db.rows(
      z.object({ digest: z.string(), contentId: z.number() }),
      'select distinct digest, content_id from store.parts semi join (select unnest($digests) as digest) using (digest)',
      { digests: parts.map(({ facts }) => facts.digest) },
    );
    for (const { digest, contentId } of known) this.#ids.set(digest, contentId);
    return parts.filter(
      ({ facts }) => !this.#ids.has(facts.digest) && this.#ids.set(facts.digest, this.#next++),
    );
  }
}
