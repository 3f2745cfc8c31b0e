import { useLayoutEffect, useReducer, useState } from 'react';
import { flushSync } from 'react-dom';
import { RowHeights, rescaled } from './row-heights.ts';

const OVERSCAN = 8;
/** No wheel moves this far between two frames; the scroll bar's thumb does. */
const JUMP = 4000;

/**
 * Which rows of a list are in view. The list's own offset is the element's plus `shift`, which lets a list be
 * taller than an element can be, and lets rows above the view grow without moving those in it.
 */
class ListWindow {
  readonly heights: RowHeights;
  shift = 0;
  element: HTMLElement | null = null;
  #scrollTop = 0;
  #viewHeight = 0;
  /** A row that was asked for stays in view while those around it load and grow. */
  #held: { index: number; align: 'center' | 'nearest' } | undefined;
  readonly #redraw: () => void;

  constructor(rowHeight: number, redraw: () => void) {
    this.heights = new RowHeights(rowHeight);
    this.#redraw = redraw;
  }

  get #offset(): number {
    return this.#scrollTop + this.shift;
  }

  get indexes(): number[] {
    const first = Math.max(0, this.heights.indexAt(this.#offset) - OVERSCAN);
    const end = Math.min(
      this.heights.count,
      this.heights.indexAt(this.#offset + this.#viewHeight) + OVERSCAN,
    );
    return Array.from({ length: Math.max(0, end - first) }, (_, at) => first + at);
  }

  readonly attach = (element: HTMLElement | null) => {
    if (!element) return;
    this.element = element;
    [this.#scrollTop, this.shift, this.#viewHeight] = [0, 0, element.clientHeight];
    const stop = new AbortController();
    element.addEventListener('scroll', () => this.#onScroll(element), stop);
    element.addEventListener('scrollend', () => this.shift !== 0 && this.#moveTo(this.#offset), stop);
    const observer = new ResizeObserver(() => {
      this.#viewHeight = element.clientHeight;
      this.#redraw();
    });
    observer.observe(element);
    return () => {
      stop.abort();
      observer.disconnect();
    };
  };

  /** Follows the heights of the rows inside an element. */
  readonly watchRows = (rows: HTMLElement | null) => {
    if (!rows) return;
    const observer = new ResizeObserver(() => this.measure());
    observer.observe(rows);
    return () => observer.disconnect();
  };

  measure(): void {
    let hasChanged = false;
    const first = this.heights.indexAt(this.#offset);
    for (const row of this.element?.querySelectorAll<HTMLElement>('[data-grows]') ?? []) {
      const index = Number(row.dataset.grows);
      const growth = row.offsetHeight > 0 ? this.heights.measure(index, row.offsetHeight) : 0;
      if (index < first) this.shift += growth;
      hasChanged ||= growth !== 0;
    }
    if (hasChanged && this.#held) this.show(this.#held.index, this.#held.align);
    else if (hasChanged) this.#redraw();
  }

  release(): void {
    this.#held = undefined;
  }

  show(index: number, align: 'center' | 'nearest'): void {
    this.#held = { index, align };
    const top = this.heights.topOf(index);
    const room = Math.max(0, this.#viewHeight - this.heights.heightOf(index));
    const isInView = this.#offset <= top && this.#offset >= top - room;
    const nearest = Math.min(top, Math.max(this.#offset, top - room));
    this.#moveTo(align === 'center' && !isInView ? top - room / 2 : nearest);
  }

  #moveTo(wanted: number): void {
    const { element, heights } = this;
    if (!element) return;
    const offset = Math.round(Math.max(0, Math.min(wanted, heights.total - this.#viewHeight)));
    // Rows that grew have not been drawn yet, and the browser would not scroll past the old end.
    (element.firstElementChild as HTMLElement).style.height = `${heights.drawn}px`;
    element.scrollTop = rescaled(offset, heights.total, heights.drawn);
    this.#scrollTop = element.scrollTop;
    this.shift = offset - this.#scrollTop;
    this.#redraw();
  }

  #onScroll({ scrollTop }: HTMLElement): void {
    if (scrollTop === this.#scrollTop) return;
    const { total, drawn } = this.heights;
    const isAtEnd = scrollTop <= 0 || scrollTop + this.#viewHeight >= drawn - 1;
    if (isAtEnd || Math.abs(scrollTop - this.#scrollTop) > JUMP) {
      this.shift = Math.round(rescaled(scrollTop, drawn, total) - scrollTop);
    }
    this.#scrollTop = scrollTop;
    this.release();
    flushSync(this.#redraw);
  }
}

export function useListWindow(count: number, rowHeight: number): ListWindow {
  const [, redraw] = useReducer((turn: number) => turn + 1, 0);
  const [list] = useState(() => new ListWindow(rowHeight, redraw));
  list.heights.count = count;
  useLayoutEffect(() => list.measure());
  return list;
}
