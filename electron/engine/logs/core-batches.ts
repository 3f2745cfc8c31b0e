// The lines of a microbatch model's batches, which a console mixes with those of other models.

export interface BatchLine {
  /** Such as `batch 2026-01-02 of analytics.days`. */
  name: string;
  /** Its model's. */
  label: string;
  hasFailed: boolean;
}

const LINE = /^Batch \d+ of \d+ (\w+) (?:\w+ )?(batch .+? of (\S+)) /;
const ERROR = /^(?:\[ERROR\]: )?Unhandled error while executing .*\nException on worker thread/;

export function batchLine(message: string): BatchLine | null {
  const [, verb, name, table] = LINE.exec(message) ?? [];
  return name ? { name, label: `model ${table}`, hasFailed: verb === 'ERROR' } : null;
}

/** A batch's error names no model. Its thread logs the batch's failure next, but other threads may come between. */
export class StrayBatchErrors {
  #waiting = 0;
  #justBefore: string | null = null;

  /** Called after each line. */
  read(message: string, isStray: boolean): void {
    this.#justBefore = isStray && ERROR.test(message) ? message : null;
    if (this.#justBefore) this.#waiting++;
  }

  /** The error of the batch whose failure is being read, unless another is waiting too. */
  take(): string | null {
    const error = this.#waiting === 1 ? this.#justBefore : null;
    this.#waiting = Math.max(0, this.#waiting - 1);
    return error;
  }
}
