import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { SnapshotRun } from '../../shared/contract/archived-snapshots.ts';
import type { RunDetail, SnapshotNode } from '../../shared/contract/runs.ts';
import { hasFailed } from '../../shared/statuses.ts';
import { api } from '../engine/client.ts';
import { Callout, Empty, Loaded } from '../ui/messages.tsx';
import { runHref } from '../ui/route.ts';
import { ConfigWords } from './config-words.tsx';
import { LoggedSteps } from './logged-steps.tsx';
import { RunHistory } from './run-history.tsx';

function whyNoSql(run: RunDetail, own: SnapshotRun | undefined): string {
  if (!own) return "This run's files show no execution of the snapshot.";
  if (own.status === 'skipped') return 'dbt skipped the snapshot in this run.';
  if (run.hasDebugLog) return "This run's log shows no SQL for the snapshot.";
  return "The comparison is written only to dbt's debug log, which this archive lacks. Import the run's logs/dbt.log to see it.";
}

export function Overview({ run, snapshot }: { run: RunDetail; snapshot: SnapshotNode }) {
  const input = { runId: run.runId, uniqueId: snapshot.uniqueId };
  const history = useQuery(
    api.archivedSnapshots.history.queryOptions({ input, placeholderData: keepPreviousData }),
  );
  const steps = useQuery(api.archivedSnapshots.steps.queryOptions({ input }));
  const own = history.data?.find(({ runId }) => runId === run.runId);
  const latest = history.data?.findLast(({ runId, status }) => status === 'success' && runId !== run.runId);
  return (
    <div className="snapshot-overview">
      <div className="fill">
        <ConfigWords snapshot={snapshot} runId={run.runId} />
        <Loaded query={history}>
          {(runs) => <RunHistory runs={runs} version={history.dataUpdatedAt} {...input} />}
        </Loaded>
      </div>
      <div className="fill">
        {own?.message && hasFailed(own.status) && (
          <div className="snapshot-failure">
            <Callout tone="bad">{own.message}</Callout>
          </div>
        )}
        <Loaded query={steps}>
          {(found) =>
            found.length > 0 ? (
              <LoggedSteps key={run.runId} steps={found} {...input} />
            ) : (
              history.data && (
                <Empty title="No SQL to show">
                  <p>{whyNoSql(run, own)}</p>
                  {latest && (
                    <a href={runHref(latest.runId, 'snapshots', { node: snapshot.uniqueId })}>
                      Open the latest run that succeeded with it
                    </a>
                  )}
                </Empty>
              )
            )
          }
        </Loaded>
      </div>
    </div>
  );
}
