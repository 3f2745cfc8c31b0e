import './differences.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { SideBySideInput } from '../../../shared/contract/replay.ts';
import type { Difference, Differences } from '../../../shared/snapshots/report.ts';
import { counted, formatCount } from '../../../shared/words.ts';
import { engine } from '../../engine/client.ts';
import type { Bench } from '../bench.ts';
import type { GridColumn } from '../grid/columns.tsx';
import { Grid } from '../grid/grid.tsx';
import { Check } from '../parts.tsx';
import { Trouble, Working } from '../trouble.tsx';
import { laterPages, revisionOf, type Shown } from '../use-replay.ts';
import { tableColumns } from './table-columns.tsx';

type Side = 'left' | 'right';

function markColumn(side: Side): GridColumn<Difference> {
  const markOf = (row: Difference) => {
    if (!row[side]) return <span className="faint">no row</span>;
    if (!row.left || !row.right) return <span className="status tone-accent">+ only here</span>;
    return row.differing.length > 0 ? (
      <span className="status tone-warn">≠ differs</span>
    ) : (
      <span className="faint">same</span>
    );
  };
  return { id: '(mark)', title: '', width: 86, pin: 'left', className: () => 'wb-words', cell: markOf };
}

function useScrollingTogether(isMounted: boolean) {
  const refs = { left: useRef<HTMLDivElement>(null), right: useRef<HTMLDivElement>(null) };
  useEffect(() => {
    const [left, right] = [refs.left.current, refs.right.current];
    if (!isMounted || !left || !right) return;
    const stop = new AbortController();
    // The echo from the grid that follows must not drag the leader back.
    let follower: HTMLElement | undefined;
    const follow = (from: HTMLElement, to: HTMLElement) => () => {
      const isEcho = follower === from;
      follower = undefined;
      if (isEcho || (to.scrollTop === from.scrollTop && to.scrollLeft === from.scrollLeft)) return;
      follower = to;
      to.scrollTo(from.scrollLeft, from.scrollTop);
    };
    left.addEventListener('scroll', follow(left, right), stop);
    right.addEventListener('scroll', follow(right, left), stop);
    return () => stop.abort();
  }, [isMounted, refs.left, refs.right]);
  return refs;
}

function countWords({ counts, unshared }: Differences, sides: Record<Side, string>): string {
  const { same, different, leftOnly, rightOnly } = counts;
  const parts = [
    different > 0 && `${counted(different, 'row differs', 'rows differ')}`,
    leftOnly > 0 && `${formatCount(leftOnly)} only in ${sides.left}`,
    rightOnly > 0 && `${formatCount(rightOnly)} only in ${sides.right}`,
  ].filter(Boolean);
  const verdict =
    parts.length > 0
      ? `${parts.join(', ')}; ${formatCount(same)} the same.`
      : `No differences in ${counted(same, 'row')}.`;
  return unshared.length > 0
    ? `${verdict} Not compared, since one side lacks them: ${unshared.join(', ')}.`
    : verdict;
}

interface DifferenceGridsProps {
  bench: Bench;
  shown: Shown;
  against: SideBySideInput['against'];
  sides: Record<Side, string>;
  /** Advice on what was found. */
  children?(differences: Differences): ReactNode;
}

/** Two tables with their rows lined up and their differing cells marked. */
export function DifferenceGrids({ bench, shown, against, sides, children }: DifferenceGridsProps) {
  const [onlyDifferent, setOnlyDifferent] = useState(against === 'actual');
  const source = laterPages(
    JSON.stringify(['differences', against, onlyDifferent]),
    shown,
    (input, options) => engine.replay.differences({ ...input, against, onlyDifferent }, options),
  );
  const { input, frame, filter } = shown;
  const query = useQuery({
    queryKey: ['replay', 'differences', revisionOf(input), frame, filter, against, onlyDifferent],
    queryFn: ({ signal }) =>
      engine.replay.differences({ ...input, frame, filter, against, onlyDifferent }, { signal }),
    placeholderData: keepPreviousData,
  });
  const found = query.data;
  const refs = useScrollingTogether(found !== undefined && !query.error);
  if (query.error) return <Trouble error={query.error} draft={bench.draft} retry={query.refetch} />;

  const grid = (side: Side, first: Differences) => (
    <Grid
      label={`Table of ${sides[side]}`}
      scrollerRef={refs[side]}
      columns={[
        markColumn(side),
        ...tableColumns<Difference>({
          columns: first.columns.map((name) => ({ name })),
          names: shown.view.names,
          lengthOf: ({ left, right }, place) =>
            Math.max(left?.[place]?.length ?? 0, right?.[place]?.length ?? 0),
          cellsOf: (row) => row[side],
          isMarked: ({ differing }, place) => differing.includes(place),
        }),
      ]}
      listId={JSON.stringify([filter.search, filter.key, onlyDifferent])}
      first={first}
      source={source}
      empty={onlyDifferent ? 'No row differs.' : 'No rows.'}
      isSelected={({ key }) => key === bench.selection?.key}
      onSelect={({ key }) => bench.select({ key })}
    />
  );
  return (
    <section className="wb-pane wb-differences" aria-label="Differences">
      {query.isFetching && <Working step="Comparing the two tables" />}
      {found && (
        <>
          <header>
            <h3>Tables after frame {frame + 1}</h3>
            <span className="soft grow clip" role="status" title={countWords(found, sides)}>
              {countWords(found, sides)}
            </span>
            <Check checked={onlyDifferent} onChange={setOnlyDifferent}>
              Only differences
            </Check>
          </header>
          {children?.(found)}
          <div className="wb-halves wb-grids">
            {grid('left', found)}
            {grid('right', found)}
          </div>
        </>
      )}
    </section>
  );
}
