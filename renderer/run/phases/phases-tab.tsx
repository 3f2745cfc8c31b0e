import './phases.css';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import { useRoute } from '../../ui/route.ts';
import { useStore } from '../../ui/store.ts';
import { DebugToggle, NoEvents, showsDebug } from '../log/debug-lines.tsx';
import { EventList } from '../log/event-list.tsx';
import { clockName, NoLog } from '../log/log-tab.tsx';
import { StageView } from '../player/stage-view.tsx';
import { ParseExplanation } from '../why/parse-explanation.tsx';
import { NodeView } from './node-view.tsx';
import { Outline } from './outline.tsx';
import { Records } from './records.tsx';
import { isSection, SECTIONS, type Section } from './sections.ts';

/** `section=replay` keeps the whole run in view while a node is selected in its graph. */
function useSelection(): { node?: string; section?: Section } {
  const { node, section } = useRoute().params;
  if (section === 'replay') return {};
  if (node) return { node };
  return isSection(section) ? { section } : {};
}

export default function PhasesTab({ run }: { run: RunDetail }) {
  const { runId } = run;
  const { node, section } = useSelection();
  const withDebug = useStore(showsDebug) ?? true;
  const level = withDebug ? undefined : 'info';
  const tools = run.hasLog && (
    <>
      <span className="faint small numeric">times in {clockName(run)}</span>
      <DebugToggle isOn={withDebug} />
    </>
  );
  const events = (
    <EventList
      label={`Events of the ${section} phase`}
      filter={{ runId, phase: section, node: section === 'run' ? null : undefined, level }}
      empty={<NoEvents />}
    />
  );

  return (
    <div className="split">
      <Outline run={run} section={section} node={node} />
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
          {section === 'parse' && <ParseExplanation run={run} />}
          {section === 'run' ? (
            <Records run={run} node={null}>
              {events}
            </Records>
          ) : (
            events
          )}
        </div>
      )}
      {section && !run.hasLog && <NoLog />}
      {!node && !section && <StageView run={run} />}
    </div>
  );
}
