import { TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import type { SnapshotRun } from '../../shared/contract/archived-snapshots.ts';
import { counted, formatInstant, formatStart, shortId } from '../../shared/words.ts';
import { Button } from '../ui/controls.tsx';
import { Empty } from '../ui/messages.tsx';
import { PagedList } from '../ui/paged-list.tsx';
import { Prose } from '../ui/prose.tsx';
import { navigate, runHref } from '../ui/route.ts';
import { Status } from '../ui/status.tsx';
import { pagesOfList } from '../ui/use-pages.ts';

function flagsOf({ overlaps, configChanges, queryChanged, comparisonChanged }: SnapshotRun): string[] {
  const value = (text: string | null) => (text === null ? 'unset' : `\`${text}\``);
  return [
    ...overlaps.map((runId) => `Overlapped run ${shortId(runId)}; both may have inserted the same change`),
    ...configChanges.map(
      ({ key, before, after }) => `Config changed: \`${key}\` from ${value(before)} to ${value(after)}`,
    ),
    ...(queryChanged ? ['The query changed'] : []),
    ...(comparisonChanged && configChanges.length === 0
      ? ['The logged comparison changed: another config, columns or dbt version']
      : []),
  ];
}

/** Runs that lie closer than a mark is wide share one, unless they stand out. */
const MARKS = 200;

/** Where the dated runs lie in time, so that gaps and bursts show. */
function TimeStrip({ runs, runId }: { runs: SnapshotRun[]; runId: string }) {
  const dated = runs.flatMap((run) =>
    run.startedAt ? { run, time: Date.parse(run.startedAt), at: run.startedAt } : [],
  );
  const [first, last] = [dated[0], dated.at(-1)];
  if (!first || !last || first.time === last.time || dated.length * 2 < runs.length) return null;
  const edge = (at: string) =>
    first.at.slice(0, 10) === last.at.slice(0, 10) ? formatInstant(at).slice(11) : at.slice(0, 10);
  const marks = new Map(
    dated.map(({ run, time, at }) => {
      const place = Math.round(((time - first.time) / (last.time - first.time)) * MARKS);
      const [isFlagged, isCurrent] = [flagsOf(run).length > 0 || run.status === 'error', run.runId === runId];
      return [`${place} ${isFlagged} ${isCurrent}`, { place, at, isFlagged, isCurrent }];
    }),
  );
  return (
    <div className="time-strip faint small" aria-hidden>
      <div>
        {[...marks].map(([key, { place, at, isFlagged, isCurrent }]) => (
          <i
            key={key}
            title={formatInstant(at)}
            data-flagged={isFlagged}
            data-current={isCurrent}
            style={{ left: `${(place / MARKS) * 100}%` }}
          />
        ))}
      </div>
      <span>{edge(first.at)}</span>
      <span>{edge(last.at)}</span>
    </div>
  );
}

function RunRow({ run }: { run: SnapshotRun }) {
  return (
    <div className="history-row">
      <div className="row">
        <Status status={run.status} iconOnly />
        <span className="history-time">
          {run.startedAt || !run.localTime ? formatStart(run) : `Undated, ${run.localTime} log time`}
        </span>
        <span className="soft small clip" title={run.message ?? undefined}>
          {run.createdTable ? 'created the table' : (run.message ?? run.status)}
        </span>
      </div>
      {flagsOf(run).map((flag) => (
        <p key={flag} className="history-flag small">
          <TriangleAlert aria-hidden />
          <span>
            <Prose text={flag} />
          </span>
        </p>
      ))}
    </div>
  );
}

export function RunHistory({
  runs,
  runId,
  uniqueId,
  version,
}: {
  runs: SnapshotRun[];
  runId: string;
  uniqueId: string;
  /** Changes when `runs` do. */
  version: number;
}) {
  const [onlyFlagged, setOnlyFlagged] = useState(false);
  const flagged = runs.filter((run) => flagsOf(run).length > 0);
  const shown = (onlyFlagged && flagged.length > 0 ? flagged : runs).toReversed();
  const own = shown.findIndex((run) => run.runId === runId);
  const undated = runs.filter((run) => !run.endedAt && run.status !== 'skipped').length;
  const source = pagesOfList(['snapshot-runs', version, uniqueId, shown.length], shown);
  return (
    <section className="fill" aria-label="Runs over time">
      <div className="pane-head">
        <h3>Runs over time</h3>
        <span className="soft grow">{runs.length}</span>
        {flagged.length > 0 && (
          <Button
            look="quiet"
            className="small"
            icon={TriangleAlert}
            aria-pressed={onlyFlagged}
            title="Show only the flagged runs"
            onClick={() => setOnlyFlagged(!onlyFlagged)}
          >
            {flagged.length} flagged
          </Button>
        )}
      </div>
      <TimeStrip runs={runs} runId={runId} />
      <PagedList
        label="Runs of this snapshot"
        source={source}
        rowHeight={28}
        growing
        scrollTo={own < 0 ? undefined : own}
        onOpen={(run) => navigate(runHref(run.runId, 'snapshots', { node: uniqueId }))}
        empty={<Empty>No run in the library has a result for this snapshot.</Empty>}
      >
        {(run) => <RunRow run={run} />}
      </PagedList>
      {undated > 0 && runs.length > 1 && (
        <p className="history-note faint small">
          Overlaps cannot be told for {counted(undated, 'run')} without a date.
        </p>
      )}
    </section>
  );
}
