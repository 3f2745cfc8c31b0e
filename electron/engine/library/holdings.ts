import type { DrawnSample, Review } from '../../../shared/audit/review.ts';
import type { Entry } from './journal.ts';

export type ImportEntry = Extract<Entry, { type: 'imported' }>;
export type WorkEntry = Extract<Entry, { type: 'work-saved' }>;

export const workKey = ({ kind, name }: { kind: string; name: string }): string => `${kind} ${name}`;

/** What the library holds now, according to its journal. */
export class Holdings {
  readonly archives = new Map<string, ImportEntry>();
  readonly work = new Map<string, WorkEntry>();
  readonly projectNames = new Map<string, string>();
  /** From a project's own key to the project that it was merged into. */
  readonly projectMerges = new Map<string, string>();
  readonly projectMoves = new Map<string, string>();
  readonly reviews = new Map<string, Review>();
  readonly samples = new Map<string, DrawnSample & { at: string }>();
  /** Originals that something removed used to name. */
  readonly #released = new Set<string>();

  apply(entry: Entry): void {
    switch (entry.type) {
      case 'imported':
        this.archives.set(entry.archiveId, entry);
        break;
      case 'removed':
        for (const { sha256 } of this.archives.get(entry.archiveId)?.files ?? []) this.#released.add(sha256);
        this.archives.delete(entry.archiveId);
        break;
      case 'work-saved':
      case 'work-removed': {
        const earlier = this.work.get(workKey(entry));
        if (earlier) this.#released.add(earlier.sha256);
        this.work.delete(workKey(entry));
        if (entry.type === 'work-saved') this.work.set(workKey(entry), entry);
        break;
      }
      case 'project-renamed':
        this.projectNames.set(entry.projectId, entry.name);
        break;
      case 'projects-merged':
        for (const targets of [this.projectMerges, this.projectMoves]) {
          for (const [key, target] of targets) if (target === entry.from) targets.set(key, entry.into);
        }
        this.projectMerges.set(entry.from, entry.into);
        break;
      case 'project-split':
        this.projectNames.set(entry.projectId, entry.name);
        for (const runId of entry.runIds) this.projectMoves.set(runId, entry.projectId);
        break;
      case 'noted':
      case 'ticket-linked':
      case 'signed-off':
        this.reviews.set(entry.reviewId, { ...entry, withdrawn: null });
        break;
      case 'review-withdrawn': {
        const review = this.reviews.get(entry.reviewId);
        if (review) review.withdrawn = { by: entry.by, at: entry.at };
        break;
      }
      case 'sample-drawn':
        this.samples.set(entry.sampleId, entry);
        break;
    }
  }

  /** The project's id after all merges. */
  mergedId(projectId: string): string {
    return this.projectMerges.get(projectId) ?? projectId;
  }

  /** The originals that nothing names any more, each given once. */
  takeUnneeded(): string[] {
    if (this.#released.size === 0) return [];
    const needed = [...this.archives.values()].flatMap(({ files }) => files);
    for (const { sha256 } of [...needed, ...this.work.values()]) this.#released.delete(sha256);
    const unneeded = [...this.#released];
    this.#released.clear();
    return unneeded;
  }
}
