import { type RefObject, useEffect, useLayoutEffect, useState } from 'react';

export const ROW_HEIGHT = 25;

/** Browsers cannot lay out much more, so beyond this a pixel of scrolling stands for several. */
const TALLEST = 8_000_000;
const OVERSCAN = 4;

/** Which of any number of rows are in view, below a header of one row. */
export function useRowWindow(scroller: RefObject<HTMLElement | null>, total: number) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [scrollTop, setScrollTop] = useState(0);
  const [scrollLeft, setScrollLeft] = useState(0);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight - ROW_HEIGHT });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [scroller]);
  useEffect(() => {
    const element = scroller.current;
    const follow = () => {
      setScrollTop(element?.scrollTop ?? 0);
      setScrollLeft(element?.scrollLeft ?? 0);
    };
    element?.addEventListener('scroll', follow, { passive: true });
    return () => element?.removeEventListener('scroll', follow);
  }, [scroller]);

  const fullHeight = total * ROW_HEIGHT;
  const height = Math.min(fullHeight, TALLEST);
  const scale = fullHeight > TALLEST ? (fullHeight - size.height) / (TALLEST - size.height) : 1;
  const top = scrollTop * scale;
  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - OVERSCAN);
  const end = Math.min(total, Math.ceil((top + size.height) / ROW_HEIGHT) + OVERSCAN);
  return {
    indexes: Array.from({ length: Math.max(0, end - first) }, (_, place) => first + place),
    height,
    /** Where the first of `indexes` is drawn. */
    offset: first * ROW_HEIGHT - top + scrollTop,
    width: size.width,
    scrollLeft,
    rowsInView: Math.max(1, Math.floor(size.height / ROW_HEIGHT)),
    reveal(index: number) {
      const element = scroller.current;
      if (!element) return;
      const [start, stop] = [index * ROW_HEIGHT, (index + 1) * ROW_HEIGHT];
      const [shownFrom, room] = [element.scrollTop * scale, element.clientHeight - ROW_HEIGHT];
      if (start < shownFrom) element.scrollTop = Math.floor(start / scale);
      else if (stop > shownFrom + room) element.scrollTop = Math.ceil((stop - room) / scale);
    },
  };
}
