import './inspector.css';
import { useRef, useState } from 'react';
import { configProblem } from '../../../shared/snapshots/config.ts';
import type { ColumnInfo } from '../../../shared/snapshots/report.ts';
import { counted } from '../../../shared/words.ts';
import { Tabs } from '../../ui/tabs.tsx';
import type { Bench } from '../bench.ts';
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
  const assumed = shown?.view.notes.length ?? 0;
  const noteList = useRef<HTMLUListElement>(null);
  return (
    <aside className="wb-inspector" aria-label="Inspector">
      <header className="row">
        <Tabs label="Inspector" names={PANELS} value={panel} onChange={setPanel} />
        {assumed > 0 && (
          <button
            type="button"
            className="wb-link"
            onClick={() => noteList.current?.scrollIntoView({ block: 'nearest' })}
          >
            {counted(assumed, 'note')}
          </button>
        )}
      </header>
      <div className="scroll wb-panel" role="tabpanel" aria-label={panel}>
        {panel === 'Why' && shown && <WhyPanel shown={shown} bench={bench} />}
        {panel === 'Config' && <ConfigPanel draft={draft} columns={columns} />}
        {panel === 'Frame' && <FramePanel draft={draft} columns={columns} />}
        <ul ref={noteList} className="wb-notes wb-sentences faint small" aria-label="Notes and assumptions">
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      </div>
    </aside>
  );
}
