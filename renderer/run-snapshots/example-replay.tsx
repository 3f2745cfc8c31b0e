import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { SnapshotNode } from '../../shared/contract/runs.ts';
import { api } from '../engine/client.ts';
import { Loaded } from '../ui/messages.tsx';
import { Workbench } from '../workbench/workbench.tsx';

export function ExampleReplay({ snapshot, heading }: { snapshot: SnapshotNode; heading: ReactNode }) {
  return (
    <Loaded query={useQuery(api.replay.example.queryOptions({ input: snapshot }))}>
      {(scenario) => <Workbench scenario={scenario} heading={heading} />}
    </Loaded>
  );
}
