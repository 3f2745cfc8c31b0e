import { type CSSProperties, type ReactNode, useState } from 'react';
import { idsOf } from '../../shared/audit/words.ts';
import { Callout, Empty } from '../ui/messages.tsx';
import { PagedList } from '../ui/paged-list.tsx';
import { setParams, useRoute } from '../ui/route.ts';
import { pagesOfList } from '../ui/use-pages.ts';

export type Columns<Item> = [title: ReactNode, width: string, cell: (item: Item) => ReactNode][];

interface ItemListProps<Item> {
  label: string;
  items: Item[];
  columns: Columns<Item>;
  empty: string;
}

/** An address that names no item selects the first. */
export function useSelected<Item extends { id: string }>(items: Item[]): Item | undefined {
  const { item } = useRoute().params;
  return items.find((each) => idsOf(each).includes(item ?? '')) ?? items[0];
}

/** The list pages through places and not items, so that it stays where it is when an item changes. */
export function ItemList<Item extends { id: string }>({ label, items, columns, empty }: ItemListProps<Item>) {
  const selected = useSelected(items);
  const { show, day, search, item: wanted } = useRoute().params;
  // A link's item is scrolled to, but not one that was clicked where it lay.
  const [clicked, setClicked] = useState<string>();
  if (!selected) return <Empty>{empty}</Empty>;
  const places = items.map((_, place) => ({ place }));
  const keyed = columns.map(([title, , cell], key) => ({ key, title, cell }));
  return (
    <div
      className="fill"
      style={{ '--columns': columns.map(([, width]) => width).join(' ') } as CSSProperties}
    >
      {wanted && !idsOf(selected).includes(wanted) && (
        <div className="audit-top">
          <Callout tone="warn">The chosen item is not in this list. It may lie outside the period.</Callout>
        </div>
      )}
      <div className="list-head" aria-hidden>
        {keyed.map(({ key, title }) => (
          <span key={key} className="clip">
            {title}
          </span>
        ))}
      </div>
      <PagedList
        label={label}
        source={pagesOfList(['audit', label, show, day, search, items.length], places)}
        rowHeight={28}
        scrollTo={wanted && wanted !== clicked ? items.indexOf(selected) : undefined}
        isSelected={({ place }) => items[place] === selected}
        onOpen={({ place }) => {
          setClicked(items[place]?.id);
          setParams({ item: items[place]?.id });
        }}
        empty={null}
      >
        {({ place }) => {
          const item = items[place];
          return (
            item && (
              <div className="list-row">
                {keyed.map(({ key, cell }) => (
                  <span key={key} className="clip">
                    {cell(item)}
                  </span>
                ))}
              </div>
            )
          );
        }}
      </PagedList>
    </div>
  );
}

/** A list on the left, and what is selected in it on the right. */
export function Panes({
  aside,
  wide = false,
  children,
}: {
  aside: ReactNode;
  wide?: boolean;
  children: ReactNode;
}) {
  return (
    <div className={`audit-panes ${wide ? 'audit-wide-aside' : ''}`}>
      <div className="fill">{children}</div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <aside className="stack" aria-label="Details" tabIndex={0}>
        {aside}
      </aside>
    </div>
  );
}
