/** Browsers cut an element's height, Chromium at 33 million device pixels. */
const TALLEST = 6_000_000;
/** Near its ends a list always scrolls pixel for pixel, so that no row there is jumped over. */
const EXACT_ZONE = 50_000;

/** Where each row of a list lies, given the few rows that were found to differ from the usual height. */
export class RowHeights {
  count = 0;
  readonly #usual: number;
  readonly #extra = new Map<number, number>();

  constructor(usual: number) {
    this.#usual = usual;
  }

  heightOf(index: number): number {
    return this.#usual + (this.#extra.get(index) ?? 0);
  }

  /** Gives by how much the row grew. */
  measure(index: number, height: number): number {
    const growth = height - this.heightOf(index);
    if (height === this.#usual) this.#extra.delete(index);
    else this.#extra.set(index, height - this.#usual);
    return growth;
  }

  forget(): void {
    this.#extra.clear();
  }

  topOf(index: number): number {
    let top = index * this.#usual;
    for (const [other, extra] of this.#extra) if (other < index) top += extra;
    return top;
  }

  indexAt(offset: number): number {
    let [low, high] = [0, Math.max(0, this.count - 1)];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.topOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  get total(): number {
    return this.topOf(this.count);
  }

  /** The height of the element that scrolls. */
  get drawn(): number {
    return Math.min(this.total, TALLEST);
  }
}

/** Carries an offset over from one height to another. */
export function rescaled(offset: number, from: number, to: number): number {
  if (from === to || offset <= EXACT_ZONE) return offset;
  if (offset >= from - EXACT_ZONE) return to - (from - offset);
  return EXACT_ZONE + ((offset - EXACT_ZONE) * (to - 2 * EXACT_ZONE)) / (from - 2 * EXACT_ZONE);
}
