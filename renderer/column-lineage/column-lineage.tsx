import './column-lineage.css';
import { useQuery } from '@tanstack/react-query';
import { Maximize2, Minimize2 } from 'lucide-react';
import { useState } from 'react';
import type { ColumnQuestion, LineageGap } from '../../shared/contract/column-lineage.ts';
import { groupBy } from '../../shared/group-by.ts';
import { api } from '../engine/client.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout, Loaded } from '../ui/messages.tsx';
import { Picture } from './picture.tsx';
import { summaryOf } from './summary.ts';

const MOST_NAMED = 6;

const GAP_TITLES = { upstream: 'Cannot be traced', downstream: 'May also be read by' };

function Gaps({ gaps }: { gaps: LineageGap[] }) {
  return [...groupBy(gaps, ({ direction }) => direction)].map(([direction, own]) => (
    <Callout key={direction} tone={direction === 'upstream' ? 'warn' : 'plain'}>
      <strong>{GAP_TITLES[direction]}</strong>
      <ul>
        {[...groupBy(own, ({ reason }) => reason)].map(([reason, alike]) => {
          const names = alike.map(({ table, column }) => (column ? `${table}.${column}` : table));
          return (
            <li key={reason}>
              <code>{names.slice(0, MOST_NAMED).join(', ')}</code>
              {names.length > MOST_NAMED && ` and ${names.length - MOST_NAMED} more`}: {reason}
            </li>
          );
        })}
      </ul>
    </Callout>
  ));
}

function Tracing({ runId, ...asked }: ColumnQuestion & { runId: string }) {
  const [followed, follow] = useState<ColumnQuestion>();
  const query = useQuery(api.columnLineage.trace.queryOptions({ input: { runId, ...(followed ?? asked) } }));
  const [isLarge, setLarge] = useState(false);
  const view = (
    <section className="stack colline" aria-label="Column lineage" aria-busy={query.isPending}>
      {query.isPending && <p className="soft">Tracing…</p>}
      <Loaded query={query}>
        {(lineage) => (
          <>
            <div className="row">
              <p className="grow">
                <code>{`${lineage.columns[0]?.table}.${lineage.columns[0]?.column}`}</code>{' '}
                {summaryOf(lineage)}
              </p>
              {followed && <Button onClick={() => follow(undefined)}>Back to {asked.column}</Button>}
              {(isLarge || lineage.edges.length > 0) && (
                <Button
                  look="quiet"
                  icon={isLarge ? Minimize2 : Maximize2}
                  title={isLarge ? 'Shrink' : 'Enlarge'}
                  onClick={() => setLarge(!isLarge)}
                />
              )}
            </div>
            {lineage.edges.length > 0 && (
              <Picture
                key={JSON.stringify([followed, isLarge])}
                runId={runId}
                lineage={lineage}
                onTrace={follow}
              />
            )}
            <Gaps gaps={lineage.gaps} />
            <p className="soft small">
              {[
                ...lineage.cut.map(
                  (direction) =>
                    `Only the nearest ${direction} columns are drawn; choose one to go on from it.`,
                ),
                'Inferred from compiled SQL. Filters and join conditions are not counted as inputs.',
                ...lineage.notes,
              ].join(' ')}
            </p>
          </>
        )}
      </Loaded>
    </section>
  );
  if (!isLarge) return view;
  return (
    <Dialog label="Column lineage" className="colline-dialog" onClose={() => setLarge(false)}>
      {view}
    </Dialog>
  );
}

export default function ColumnLineage(props: ColumnQuestion & { runId: string }) {
  return <Tracing key={JSON.stringify(props)} {...props} />;
}
