import { useQuery } from '@tanstack/react-query';
import { BLANK } from '../../shared/snapshots/blank.ts';
import { type ReplayInput, replayInput } from '../../shared/snapshots/scenario.ts';
import { engine } from '../engine/client.ts';
import { useExpectReplay } from '../engine/expect-replay.ts';
import TableCheck from '../table-check/table-check.tsx';
import { Loaded } from '../ui/messages.tsx';
import { useRoute } from '../ui/route.ts';
import { opened } from './open-scenario.ts';
import { StartPage } from './start-page.tsx';
import { loadStarter } from './starter.ts';
import { Workbench } from './workbench.tsx';

const GONE = 'This scenario is no longer here. Open it again from Snapshots.';

/** The scenario that the steps after `#/snapshots/` name. */
async function load([kind, first = '', second]: string[]): Promise<ReplayInput> {
  if (kind === 'blank') return { scenario: BLANK, files: {} };
  if (kind === 'starter') return { scenario: await loadStarter(), files: {} };
  if (kind === 'saved')
    return replayInput.parse(JSON.parse(await engine.work.read({ kind: 'scenario', name: first })));
  if (kind === 'example') {
    const snapshot = (await engine.runs.snapshots({ runId: first })).find(
      ({ uniqueId }) => uniqueId === second,
    );
    if (snapshot) return { scenario: await engine.replay.example(snapshot), files: {} };
  }
  const input = (kind === 'opened' && opened[Number(first)]) || new Error(GONE);
  if (input instanceof Error) throw input;
  return input;
}

function OpenScenario({ steps }: { steps: string[] }) {
  // Not kept, since a scenario may have been saved over in the meantime.
  const query = useQuery({
    queryKey: ['scenario', ...steps],
    queryFn: () => load(steps),
    gcTime: 0,
    staleTime: 'static',
  });
  return (
    <Loaded query={query}>
      {({ scenario, files }) => (
        <Workbench scenario={scenario} files={files} heading={<h1 className="clip">{scenario.name}</h1>} />
      )}
    </Loaded>
  );
}

export default function SnapshotsScreen() {
  useExpectReplay();
  const steps = useRoute().steps.slice(1);
  if (steps[0] === 'check') return <TableCheck />;
  return steps.length === 0 ? <StartPage /> : <OpenScenario key={steps.join('/')} steps={steps} />;
}
