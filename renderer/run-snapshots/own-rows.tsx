import { FileCode, FilePlus2 } from 'lucide-react';
import type { SnapshotNode } from '../../shared/contract/runs.ts';
import { essentialConfig } from '../../shared/snapshots/config.ts';
import { Button } from '../ui/controls.tsx';
import { TablesDialog } from '../workbench/files/tables-dialog.tsx';
import { useGivenTables } from '../workbench/files/use-given-tables.ts';
import { pickScenario, showOpened } from '../workbench/open-scenario.ts';

/** Replays picked or dropped exports under the snapshot's config. */
export function OwnRows({ snapshot: { name, adapter, config } }: { snapshot: SnapshotNode }) {
  const given = useGivenTables();
  const scenario = { name, adapter: adapter ?? 'unknown', config: essentialConfig(config), frames: [] };
  return (
    <>
      <Button
        icon={FilePlus2}
        title="Exports of the source, one for each run. You can also drop them here."
        onClick={given.pick}
      >
        Your rows…
      </Button>
      <Button icon={FileCode} title="You can also drop a scenario file here." onClick={pickScenario}>
        A scenario…
      </Button>
      {given.paths.length > 0 && (
        <TablesDialog
          paths={given.paths}
          input={{ scenario, files: {} }}
          onClose={given.clear}
          onUse={(scenario, files) => showOpened({ scenario, files })}
        />
      )}
    </>
  );
}
