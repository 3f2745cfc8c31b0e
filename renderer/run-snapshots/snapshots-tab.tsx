import './run-snapshots.css';
import { useQuery } from '@tanstack/react-query';
import type { RunDetail } from '../../shared/contract/runs.ts';
import { api } from '../engine/client.ts';
import TableCheck from '../table-check/table-check.tsx';
import { Select } from '../ui/controls.tsx';
import { Empty, Loaded } from '../ui/messages.tsx';
import { runHref, setParams, useRoute } from '../ui/route.ts';
import { Overview } from './overview.tsx';

export default function SnapshotsTab({ run }: { run: RunDetail }) {
  const { node, view } = useRoute().params;
  return (
    <Loaded query={useQuery(api.runs.snapshots.queryOptions({ input: { runId: run.runId } }))}>
      {(snapshots) => {
        const snapshot = snapshots.find(({ uniqueId }) => uniqueId === node) ?? snapshots[0];
        if (!snapshot) return <Empty title="This project has no snapshots" />;
        return (
          <>
            <nav className="toolbar snapshot-bar" aria-label="Views of this snapshot">
              <Select
                label="Snapshot"
                value={snapshot.uniqueId}
                onChange={(node) => setParams({ node })}
                options={snapshots.map(({ uniqueId, name }) => [uniqueId, name])}
              />
              {[
                [undefined, 'What ran'],
                ['check', 'Check the real table'],
              ].map(([id, title]) => (
                <a
                  key={title}
                  className="button quiet"
                  href={runHref(run.runId, 'snapshots', { node: snapshot.uniqueId, view: id })}
                  aria-current={id === view ? 'page' : undefined}
                >
                  {title}
                </a>
              ))}
            </nav>
            {view === 'check' ? (
              <TableCheck key={snapshot.uniqueId} snapshot={snapshot} />
            ) : (
              <Overview key={snapshot.uniqueId} run={run} snapshot={snapshot} />
            )}
          </>
        );
      }}
    </Loaded>
  );
}
