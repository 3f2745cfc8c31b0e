import { useQuery } from '@tanstack/react-query';
import { rulesOf } from '../../shared/snapshots/config.ts';
import { withStrategy } from '../../shared/snapshots/config-edits.ts';
import { setConfig } from '../../shared/snapshots/edits.ts';
import { FATES, type FrameSummary } from '../../shared/snapshots/report.ts';
import { configAt, underConfig } from '../../shared/snapshots/scenario.ts';
import { strikeName } from '../../shared/snapshots/summary-words.ts';
import { formatCount } from '../../shared/words.ts';
import { engine } from '../engine/client.ts';
import { Button } from '../ui/controls.tsx';
import { Badge } from '../ui/status.tsx';
import type { Bench } from './bench.ts';
import { ConfigForm } from './inspector/config-form.tsx';
import { DifferenceGrids } from './panes/difference-grids.tsx';
import { FateLabel } from './parts.tsx';
import { revisionOf, type Shown } from './use-replay.ts';

function Outcome({ summary }: { summary: FrameSummary | undefined }) {
  if (summary?.failure)
    return <p className="wb-outcome tone-bad status">The run fails. {summary.failure.message}</p>;
  return (
    <p className="wb-outcome row wrap">
      {FATES.filter((fate) => summary?.fates[fate]).map((fate) => (
        <FateLabel key={fate} fate={fate}>
          {formatCount(summary?.fates[fate] ?? 0)} {fate}
        </FateLabel>
      ))}
      {summary?.strikes.map((strike) => (
        <Badge key={strike.pitfall} tone="warn" title={`Keys: ${strike.keys.join('; ')}`}>
          {strikeName(strike)}
        </Badge>
      ))}
    </p>
  );
}

/** The same rows under two configs. The second starts as the other strategy. */
export function SideBySide({ bench, shown }: { bench: Bench; shown: Shown }) {
  const { draft } = bench;
  const { input, frame, view } = shown;
  const columns = view.sourceColumns;
  const config = configAt(draft.scenario, draft.frame);
  const { adapter } = draft.scenario;
  const other =
    draft.otherConfig ??
    withStrategy(config, rulesOf(config).strategy === 'check' ? 'timestamp' : 'check', columns, adapter);
  const otherSummary = useQuery({
    queryKey: ['replay', 'other', revisionOf(input), frame, other],
    queryFn: ({ signal }) =>
      engine.replay.summary({ ...input, scenario: underConfig(input.scenario, other), frame }, { signal }),
  });

  return (
    <div className="fill">
      <div className="wb-halves wb-configs">
        <section aria-label="Config A">
          <header className="row">
            <h3 className="grow">
              A <span className="faint">the scenario's config</span>
            </h3>
          </header>
          <ConfigForm
            config={config}
            beside={other}
            columns={columns}
            adapter={adapter}
            onChange={(changed) => {
              draft.setOtherConfig(other);
              draft.edit((scenario) => setConfig(scenario, draft.frame, changed));
            }}
          />
          <Outcome summary={view.summary} />
        </section>
        <section aria-label="Config B">
          <header className="row">
            <h3 className="grow">
              B <span className="faint">in every frame</span>
            </h3>
            <Button look="quiet" onClick={() => draft.setOtherConfig(config)}>
              Copy A
            </Button>
            <Button
              look="quiet"
              title="Make B the scenario's config, and keep A here"
              onClick={() => {
                draft.setOtherConfig(config);
                draft.edit((scenario) => underConfig(scenario, other));
              }}
            >
              Swap
            </Button>
          </header>
          <ConfigForm
            config={other}
            beside={config}
            columns={columns}
            adapter={adapter}
            onChange={draft.setOtherConfig}
          />
          <Outcome summary={otherSummary.data} />
        </section>
      </div>
      <DifferenceGrids
        bench={bench}
        shown={shown}
        against={{ config: other }}
        sides={{ left: 'A', right: 'B' }}
      />
    </div>
  );
}
