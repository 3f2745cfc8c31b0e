import type { SeedReplay } from '../../shared/contract/archived-snapshots.ts';
import { groupBy } from '../../shared/group-by.ts';
import { counted, formatInstant, shortId } from '../../shared/words.ts';
import { Button } from '../ui/controls.tsx';
import { Callout } from '../ui/messages.tsx';
import { Prose } from '../ui/prose.tsx';
import { runHref } from '../ui/route.ts';

const RUNS_LINKED = 3;

/** The runs whose rows are unknown, by reason, the newest run's first. */
export function UnknownRuns({ leftOut, uniqueId }: { leftOut: SeedReplay['leftOut']; uniqueId: string }) {
  return [...groupBy(leftOut.toReversed(), ({ reason }) => reason)].map(([reason, runs]) => (
    <Callout key={reason} tone="warn">
      <Prose text={reason} />{' '}
      <span className="soft">
        Left out:{' '}
        {runs.slice(0, RUNS_LINKED).map(({ runId, startedAt }, place) => (
          <span key={runId}>
            {place > 0 && ', '}
            <a className="left-out-run" href={runHref(runId, 'snapshots', { node: uniqueId })}>
              {startedAt ? formatInstant(startedAt) : `run ${shortId(runId)}`}
            </a>
          </span>
        ))}
        {runs.length > RUNS_LINKED && ` and ${runs.length - RUNS_LINKED} more`}.
      </span>
    </Callout>
  ));
}

interface Props {
  replay: SeedReplay;
  runId: string;
  uniqueId: string;
  hasRealTable: boolean;
  onPickRealTable(): void;
}

/** What in a replay on seeds is not recorded fact. */
export function SeedNotes({
  replay: { leftOut, notes, inferredClocks },
  runId,
  uniqueId,
  hasRealTable,
  onPickRealTable,
}: Props) {
  const caveats = [
    leftOut.length > 0 &&
      `${counted(leftOut.length, 'run')} left out as unknown${leftOut.some((run) => run.runId === runId) ? ', this one included' : ''}, so later frames may differ from the real table`,
    notes.length > 0 && counted(notes.length, 'assumption'),
  ].filter(Boolean);
  if (caveats.length === 0 && inferredClocks === 0 && !hasRealTable) return null;
  return (
    <section className="seed-notes" aria-label="What Runback inferred">
      {inferredClocks > 0 && (
        <div className="row">
          <span className="soft grow">
            {hasRealTable
              ? `The export does not show the clock of ${counted(inferredClocks, 'run')}, so it is still inferred. Are its times in UTC?`
              : "dbt does not log a run's clock, so it is inferred. Ids that hash it differ from the real ones."}
          </span>
          <Button look="quiet" onClick={onPickRealTable}>
            Take the clocks from the real table…
          </Button>
        </div>
      )}
      {inferredClocks === 0 && hasRealTable && (
        <p className="soft">
          The clocks come from your export. In the last frame, Real table compares the two row by row.
        </p>
      )}
      {caveats.length > 0 && (
        <details>
          <summary className={leftOut.length > 0 ? 'has-unknown-runs' : 'soft'}>{caveats.join('; ')}</summary>
          <UnknownRuns leftOut={leftOut} uniqueId={uniqueId} />
          {notes.map((note) => (
            <Callout key={note}>
              <Prose text={note} />
            </Callout>
          ))}
        </details>
      )}
    </section>
  );
}
