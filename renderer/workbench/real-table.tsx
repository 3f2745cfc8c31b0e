import { rulesOf } from '../../shared/snapshots/config.ts';
import { editFrame } from '../../shared/snapshots/edits.ts';
import type { Differences } from '../../shared/snapshots/report.ts';
import { configAt } from '../../shared/snapshots/scenario.ts';
import { Button } from '../ui/controls.tsx';
import { Callout, Empty } from '../ui/messages.tsx';
import type { Bench } from './bench.ts';
import { chooseTable, FileSlot } from './files/file-slot.tsx';
import { DifferenceGrids } from './panes/difference-grids.tsx';
import type { Shown } from './use-replay.ts';

/** The replay's table beside an export of the real one. */
export function RealTable({ bench, shown }: { bench: Bench; shown: Shown }) {
  const { draft } = bench;
  const { input, frame, view } = shown;
  if (input.scenario.frames[frame]?.actual === undefined) {
    return (
      <Empty title="Compare with the real table">
        <p>
          Export the snapshot table as it stood after the run of frame {frame + 1}. Runback lists each row
          where it differs from the replay.
        </p>
        <Button look="primary" onClick={() => chooseTable(draft, 'actual')}>
          Choose the export…
        </Button>
      </Empty>
    );
  }

  const { updatedAt, hardDeletes } = rulesOf(configAt(input.scenario, frame));
  const usesClock = !updatedAt || (hardDeletes !== 'ignore' && view.summary.fates.deleted);
  const clockAdvice = ({ latestTime, counts }: Differences) =>
    usesClock &&
    counts.different > 0 &&
    latestTime &&
    latestTime !== view.clock && (
      <div className="wb-notices">
        <Callout>
          This run dates rows by its clock, {view.clock}. The latest time in the real table is {latestTime},
          which may be when the run really happened.{' '}
          <button
            type="button"
            className="wb-link"
            onClick={() => draft.edit((scenario) => editFrame(scenario, frame, { at: latestTime }))}
          >
            Use it as the clock
          </button>
        </Callout>
      </div>
    );
  return (
    <div className="fill">
      <div className="wb-halves wb-configs">
        <section className="wb-labelled">
          <span>Replay</span>
          <p className="row">
            Frame {frame + 1}, run at {view.clock} UTC
          </p>
        </section>
        <section>
          <FileSlot draft={draft} use="actual" />
        </section>
      </div>
      <DifferenceGrids
        bench={bench}
        shown={shown}
        against="actual"
        sides={{ left: 'the replay', right: 'the real table' }}
      >
        {clockAdvice}
      </DifferenceGrids>
    </div>
  );
}
