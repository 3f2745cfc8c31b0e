import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { SnapshotNode } from '../../shared/contract/runs.ts';
import { isRefusal } from '../../shared/errors.ts';
import { api } from '../engine/client.ts';
import { Empty, Loaded } from '../ui/messages.tsx';
import { Workbench } from '../workbench/workbench.tsx';
import { OwnRows } from './own-rows.tsx';

export function ExampleReplay({ snapshot, heading }: { snapshot: SnapshotNode; heading: ReactNode }) {
  const query = useQuery(api.replay.example.queryOptions({ input: snapshot }));
  if (query.error && isRefusal(query.error))
    return (
      <Empty title="No example could be made">
        <p>{query.error.message}</p>
        <div className="row">
          {heading}
          <OwnRows snapshot={snapshot} />
        </div>
      </Empty>
    );
  return <Loaded query={query}>{(scenario) => <Workbench scenario={scenario} heading={heading} />}</Loaded>;
}
