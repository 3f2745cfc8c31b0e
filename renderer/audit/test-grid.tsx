// Tests and snapshots by day. Each state has a shape of its own, as well as a colour.

import { useQuery } from '@tanstack/react-query';
import type { MouseEvent } from 'react';
import { lapsesOf } from '../../shared/audit/lists.ts';
import { dayAfter, dayIn, daysOf } from '../../shared/audit/time.ts';
import { CELLS, type Cell, typeWords } from '../../shared/audit/words.ts';
import type { GridRow } from '../../shared/contract/audit.ts';
import { typeOf } from '../../shared/node-names.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { nodeHref, setParams, useRoute } from '../ui/route.ts';
import { Status } from '../ui/status.tsx';
import { useAudit } from './audit.ts';
import { ItemList } from './item-list.tsx';
import { RunLinks } from './parts.tsx';

/** A colour, and the top and height of each bar, in tenths of a row. */
const LOOKS: Partial<Record<Cell, [color: string, ...bars: [number, number][]]>> = {
  P: ['good', [7, 3]],
  F: ['bad', [0, 10]],
  W: ['warn', [3, 7]],
  S: ['text-soft', [3, 4]],
  N: ['accent', [0, 4]],
  D: ['warn', [0, 1], [9, 1]],
  '?': ['text-faint', [0, 1], [3, 1], [6, 1], [9, 1]],
};

const stretchesOf = (cells: string) =>
  [...cells.matchAll(/(.)\1*/g)].map((match) => ({
    cell: match[1] as Cell,
    start: match.index,
    length: match[0].length,
  }));

function Strip({ cells, onDay }: { cells: string; onDay?(place: number): void }) {
  const choose = ({ clientX, currentTarget }: MouseEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    onDay?.(Math.floor(((clientX - left) / width) * cells.length));
  };
  return (
    // The list takes the keys, and the details name every day.
    <svg
      className="audit-strip"
      viewBox={`0 0 ${cells.length} 10`}
      preserveAspectRatio="none"
      aria-hidden
      onClick={choose}
    >
      {stretchesOf(cells).flatMap(({ cell, start, length }) => {
        const [color, ...bars] = LOOKS[cell] ?? [];
        return bars.map(([y, height]) => (
          <rect
            key={`${start} ${y}`}
            x={start}
            y={y}
            width={length}
            height={height}
            fill={`var(--${color})`}
          />
        ));
      })}
    </svg>
  );
}

function Axis() {
  const days = daysOf(useAudit().scope);
  const months = days.filter((day) => day.endsWith('-01'));
  const marks = months.length > 2 ? months : days;
  const every = Math.ceil(marks.length / (months.length > 2 ? 6 : 5));
  return (
    <span className="audit-axis">
      {marks
        .filter((_, at) => at % every === 0)
        .map((day) => (
          <span key={day} style={{ left: `${(100 * days.indexOf(day)) / days.length}%` }}>
            {months.length > 2 ? day.slice(0, 7) : day}
          </span>
        ))}
    </span>
  );
}

/** Those that most often did not pass come first. */
export const gridItems = (rows: GridRow[], search: string) =>
  rows
    .filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()))
    .map((row) => ({ ...row, id: row.node, lapses: lapsesOf(row) }))
    .sort((a, b) => b.lapses - a.lapses);

export function TestGrid({ rows }: { rows: ReturnType<typeof gridItems> }) {
  const { from } = useAudit().scope;
  const { search } = useRoute().params;
  return (
    <>
      <ItemList
        label="Tests by day"
        items={rows}
        empty={search ? 'No name matches.' : 'No archived run of the period has one.'}
        columns={[
          ['Name', '190px', ({ name }) => <span title={name}>{name}</span>],
          [
            <Axis key="axis" />,
            'minmax(0, 1fr)',
            ({ cells }) => (
              <Strip cells={cells} onDay={(place) => setParams({ on: dayAfter(from, place) })} />
            ),
          ],
          ['Lapses', '44px', ({ lapses }) => lapses],
        ]}
      />
      <ul className="audit-foot audit-legend small soft" aria-label="Legend">
        {(Object.keys(LOOKS) as Cell[]).map((cell) => (
          <li key={cell} className="row">
            <Strip cells={cell} /> {CELLS[cell]}
          </li>
        ))}
        <li>Blank: no run, or not in the project. Lapses: days on which it is known not to have passed.</li>
      </ul>
    </>
  );
}

export function TestDetail({ row: { node, name, cells } }: { row: GridRow }) {
  const { scope, href } = useAudit();
  const { on } = useRoute().params;
  const results = useQuery(api.audit.results.queryOptions({ input: { scope, node } })).data ?? [];
  const dated = results.map((result) => ({ ...result, day: dayIn(result.at, scope.timeZone) }));
  const last = results.at(-1);
  return (
    <>
      <h2>{name}</h2>
      <p className="soft">
        {typeWords(typeOf(node))}{' '}
        {last && (
          <a className="audit-link" href={nodeHref(last.runId, node)}>
            See it in the catalog.
          </a>
        )}
      </p>
      <div>
        {stretchesOf(cells).map(({ cell, start, length }) => {
          const [first, end] = [dayAfter(scope.from, start), dayAfter(scope.from, start + length - 1)];
          const isOpen = on !== undefined && on >= first && on <= end;
          return (
            <details key={first} className="audit-stretch" open={isOpen}>
              {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button */}
              <summary
                onClick={(event) => {
                  event.preventDefault();
                  setParams({ on: isOpen ? null : first });
                }}
              >
                <strong>{CELLS[cell]}</strong>{' '}
                <span className="soft">
                  {length === 1 ? first : `${first} to ${end}, ${counted(length, 'day')}`}
                </span>
              </summary>
              {isOpen && (
                <div className="audit-many">
                  {dated
                    .filter(({ day }) => day >= first && day <= end)
                    .map(({ runId, at, status }) => (
                      <div key={runId} className="row">
                        <Status status={status} iconOnly />
                        <RunLinks runId={runId} at={at} node={node} />
                      </div>
                    ))}
                  <a href={href('completeness', { day: on, show: 'runs' })}>All runs of {on}</a>
                </div>
              )}
            </details>
          );
        })}
      </div>
    </>
  );
}
