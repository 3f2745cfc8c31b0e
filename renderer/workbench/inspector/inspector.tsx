import './inspector.css';
import { useState } from 'react';
import { configProblem } from '../../../shared/snapshots/config.ts';
import type { ColumnInfo } from '../../../shared/snapshots/report.ts';
import type { Bench } from '../bench.ts';
import { Tabs } from '../tabs.tsx';
import type { Shown } from '../use-replay.ts';
import { ConfigPanel } from './config-panel.tsx';
import { FramePanel } from './frame-panel.tsx';
import { WhyPanel } from './why-panel.tsx';

const PANELS = ['Why', 'Config', 'Frame'] as const;

export function Inspector({
  bench,
  shown,
  columns,
}: {
  bench: Bench;
  shown: Shown | undefined;
  columns: ColumnInfo[];
}) {
  const { draft } = bench;
  const [panel, setPanel] = useState<(typeof PANELS)[number]>(
    configProblem(draft.scenario.config) ? 'Config' : 'Why',
  );
  const notes = [draft.scenario.about, ...(shown?.view.notes ?? [])].filter(Boolean);
  return (
    <aside className="wb-inspector" aria-label="Inspector">
      <Tabs label="Inspector" names={PANELS} value={panel} onChange={setPanel} />
      <div className="scroll wb-panel" role="tabpanel" aria-label={panel}>
        {panel === 'Why' && shown && <WhyPanel shown={shown} selection={bench.selection} />}
        {panel === 'Config' && <ConfigPanel draft={draft} columns={columns} />}
        {panel === 'Frame' && <FramePanel draft={draft} columns={columns} />}
        <ul className="wb-notes wb-sentences faint small" aria-label="Notes and assumptions">
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      </div>
    </aside>
  );
}
