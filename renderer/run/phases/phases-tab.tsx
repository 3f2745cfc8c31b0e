import './phases.css';
import { useQuery } from '@tanstack/react-query';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import { api } from '../../engine/client.ts';
import { Button } from '../../ui/controls.tsx';
import { Empty, Loaded } from '../../ui/messages.tsx';
import { useRoute } from '../../ui/route.ts';
import { createStore, useStore } from '../../ui/store.ts';
import { EventList } from '../log/event-list.tsx';
import { clockName, NoLog } from '../log/log-tab.tsx';
import { NodeView } from './node-view.tsx';
import { Outline } from './outline.tsx';
import { isSection, SECTIONS, type Section } from './sections.ts';

const showsDebug = createStore(true);

/** Without a choice the tab opens on what failed, or else on the parse. */
function useSelection(run: RunDetail): { node?: string | undefined; section?: Section | undefined } {
  const { node, section } = useRoute().params;
  const wantsNode = !node && !isSection(section) && (run.failed > 0 || !run.hasLog);
  const input = { runId: run.runId, group: run.failed > 0 ? ('failed' as const) : undefined, limit: 1 };
  const first = useQuery(api.runs.nodes.queryOptions({ input, enabled: wantsNode }));
  if (node) return { node };
  if (isSection(section)) return { section };
  if (wantsNode) return { node: first.data?.rows[0]?.node };
  return { section: isSection(run.error?.phase) ? run.error.phase : 'parse' };
}

export default function PhasesTab({ run }: { run: RunDetail }) {
  const { runId } = run;
  const { node, section } = useSelection(run);
  const level = useStore(showsDebug) ? undefined : 'info';
  const tools = run.hasLog && (
    <>
      <span className="faint small numeric">times in {clockName(run)}</span>
      <Button aria-pressed={!level} onClick={() => showsDebug.set(!showsDebug.get())}>
        Debug lines
      </Button>
    </>
  );

  return (
    <Loaded query={useQuery(api.logs.phases.queryOptions({ input: { runId } }))}>
      {(spans) => (
        <div className="split">
          <Outline run={run} spans={spans} section={section} node={node} />
          {node && <NodeView run={run} node={node} level={level} tools={tools} />}
          {section && run.hasLog && (
            <div className={`fill phase-${section}`}>
              <header className="phase-head">
                <div className="row">
                  <h2 className="grow phase-name">{SECTIONS[section].title}</h2>
                  {tools}
                </div>
                <p className="soft">{SECTIONS[section].about}</p>
              </header>
              <EventList
                label={`Events of the ${section} phase`}
                filter={{ runId, phase: section, node: section === 'run' ? null : undefined, level }}
                empty={
                  <Empty>
                    {level ? 'Nothing above the debug level.' : 'The log has nothing for this phase.'}
                  </Empty>
                }
              />
            </div>
          )}
          {!node && !run.hasLog && run.results === 0 && <NoLog />}
        </div>
      )}
    </Loaded>
  );
}
