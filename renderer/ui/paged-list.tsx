import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { Failure } from './messages.tsx';
import { type PageSource, useFirstPage, useRows } from './use-pages.ts';

interface PagedListProps<Row> {
  label: string;
  source: PageSource<Row>;
  /** In pixels. With `growing`, only the height of a row that has not loaded. */
  rowHeight: number;
  growing?: boolean;
  /** On a click or Enter. */
  onOpen(row: Row): void;
  /** Given this, the arrow keys select as they move. */
  isSelected?(row: Row): boolean;
  scrollTo?: number | undefined;
  empty: ReactNode;
  children(row: Row): ReactNode;
}

const PAGE_STEP = 20;

/** Any number of rows, of which only those in view are fetched and drawn. */
export function PagedList<Row>(props: PagedListProps<Row>) {
  const { label, source, rowHeight, growing, onOpen, isSelected, scrollTo, empty, children } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [active, setActive] = useState(0);
  const first = useFirstPage(source);
  const total = first.data?.total ?? 0;
  const virtualizer = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  const items = virtualizer.getVirtualItems();
  const rowAt = useRows(
    source,
    first.data,
    items.map(({ index }) => index),
  );

  const isReady = first.data !== undefined && !first.isPlaceholderData;
  const listKey = JSON.stringify(source.key);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another list starts at its top again
  useEffect(() => {
    if (!isReady) return;
    setActive(scrollTo ?? 0);
    if (scrollTo === undefined) virtualizer.scrollToOffset(0);
    else virtualizer.scrollToIndex(scrollTo, { align: 'center' });
  }, [listKey, scrollTo, isReady, virtualizer]);

  function onKeyDown(event: KeyboardEvent) {
    const selected = items.find(
      ({ index }) => isSelected && rowAt(index) && isSelected(rowAt(index) as Row),
    )?.index;
    const from = rowAt(active) && isSelected ? (selected ?? active) : active;
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_STEP,
      PageUp: -PAGE_STEP,
      Home: -total,
      End: total,
      Enter: 0,
    };
    const step = steps[event.key];
    if (step === undefined || event.target !== event.currentTarget) return;
    event.preventDefault();
    const to = Math.max(0, Math.min(total - 1, from + step));
    setActive(to);
    virtualizer.scrollToIndex(to);
    const row = rowAt(to);
    if (row && (isSelected || step === 0)) onOpen(row);
  }

  if (first.error) return <Failure error={first.error} />;
  if (first.data?.total === 0) return empty;
  return (
    <div
      ref={scroller}
      className="list scroll"
      role="listbox"
      aria-label={label}
      aria-activedescendant={`${id}-${active}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize(), position: 'relative' }}>
        {items.map(({ index, start }) => {
          const row = rowAt(index);
          const open = () => {
            setActive(index);
            // Selecting text is not a click.
            if (row && getSelection()?.isCollapsed !== false) onOpen(row);
          };
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list takes the keys
            <div
              key={index}
              id={`${id}-${index}`}
              ref={growing ? virtualizer.measureElement : undefined}
              className="list-item"
              role="option"
              aria-selected={Boolean(row && isSelected?.(row)) || index === (isSelected ? -1 : scrollTo)}
              aria-posinset={index + 1}
              aria-setsize={total}
              data-index={index}
              data-active={index === active && !isSelected}
              style={{ transform: `translateY(${start}px)`, height: growing && row ? undefined : rowHeight }}
              onClick={open}
            >
              {row && children(row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
