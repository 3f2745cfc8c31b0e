import { columnEntries } from '../../shared/columns.ts';
import './workbench.css';
import { Eraser, FilePlus2, Redo2, Undo2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { RowFilter } from '../../shared/contract/replay.ts';
import {
  columnsAt,
  type RowOrigin,
  type Scenario,
  type ScenarioFiles,
} from '../../shared/snapshots/scenario.ts';
import { setUnsaved } from '../engine/unsaved.ts';
import { Button, SearchField } from '../ui/controls.tsx';
import { Badge } from '../ui/status.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { type Bench, type Selection, selectionIn } from './bench.ts';
import { TablesDialog } from './files/tables-dialog.tsx';
import { useGivenTables } from './files/use-given-tables.ts';
import { FrameStrip } from './frame-strip.tsx';
import { Inspector } from './inspector/inspector.tsx';
import { KeyQuestion, lacksKey } from './key-question.tsx';
import { Notices } from './notices.tsx';
import { IncomingPane } from './panes/incoming-pane.tsx';
import { TablePane } from './panes/table-pane.tsx';
import { TimelinePane } from './panes/timeline-pane.tsx';
import { RealTable } from './real-table.tsx';
import { SaveMenu } from './save-menu.tsx';
import { SideBySide } from './side-by-side.tsx';
import { Trouble, Working } from './trouble.tsx';
import { type Draft, useDraft } from './use-draft.ts';
import { type Shown, useFrameView, useSummaries } from './use-replay.ts';
import { useShortcuts } from './use-shortcuts.ts';

export interface WorkbenchProps {
  /** Where the editing starts. The workbench keeps its own edits, also while it is off screen. */
  scenario: Scenario;
  /** The paths behind the scenario's file names. */
  files?: ScenarioFiles;
  /** Where the rows came from, if the scenario does not say so itself. */
  origin?: RowOrigin;
  /** The frame to open at, unless the scenario has been open before. */
  firstShown?: number;
  /** Stands at the start of the toolbar. */
  heading?: ReactNode;
  /** A lesson's edits are dropped without a question when the window closes. */
  isPractice?: boolean;
}

const MODES = ['Replay', 'Two configs', 'Real table'] as const;

function OriginBadge({ draft }: { draft: Draft }) {
  const { origin } = draft.scenario;
  const isFile = draft.scenario.frames[draft.frame]?.file !== undefined;
  const edited = draft.isEdited && !isFile ? ', edited' : '';
  if (origin === 'seeds') return <Badge tone="accent">From the archive's seeds{edited}</Badge>;
  if (isFile) return <Badge tone="accent">From your file</Badge>;
  return origin === 'example' ? (
    <Badge tone="warn">Made-up rows</Badge>
  ) : (
    <Badge>From the scenario{edited}</Badge>
  );
}

/** Apart from the panes, which need not be drawn again as each frame's summary arrives. */
function Frames({ draft, shown, isSettled }: { draft: Draft; shown: Shown | undefined; isSettled: boolean }) {
  const { input, scenario } = draft;
  const summaries = useSummaries(shown?.input === input ? input : undefined);
  const current = shown && shown.frame < scenario.frames.length ? { [shown.frame]: shown.view.summary } : {};
  return (
    <FrameStrip draft={draft} summaries={Object.assign([...summaries], current)} isSettled={isSettled} />
  );
}

/** Replays a scenario frame by frame, explains every row, and lets all of it be edited. It fills a column. */
export function Workbench({
  scenario: initial,
  files,
  origin,
  firstShown,
  heading,
  isPractice,
}: WorkbenchProps) {
  const draft = useDraft(initial, files, origin, firstShown);
  const { input, scenario, frame } = draft;
  const [mode, setMode] = useState<(typeof MODES)[number]>('Replay');
  const [filter, setFilter] = useState<RowFilter>({});
  const [picked, select] = useState<Selection>();
  const given = useGivenTables();
  const { query, frameInHand } = useFrameView(input, frame, filter);
  const shown = query.error ? undefined : query.data;
  useShortcuts(draft);
  const isUnsaved = draft.isEdited && !draft.isSaved && !isPractice;
  useEffect(() => setUnsaved(draft.identity, isUnsaved ? `Scenario: ${scenario.name}` : undefined));

  const bench: Bench = {
    draft,
    filter,
    changeFilter: (change) => setFilter({ ...filter, ...change }),
    selection: shown ? selectionIn(shown, picked) : picked,
    select,
  };
  const declared = columnEntries(columnsAt(scenario, frame)).map(([name, type]) => ({ name, type }));

  return (
    <div className="workbench fill" aria-busy={query.isFetching}>
      <div className="wb-toolbar">
        {heading}
        <OriginBadge draft={draft} />
        <Tabs
          label="Workbench views"
          names={MODES}
          value={mode}
          onChange={(chosen) => {
            setMode(chosen);
            // Only the replay shows this filter and can lift it.
            bench.changeFilter({ key: undefined });
          }}
        />
        <span className="grow" />
        <SearchField
          label="Find a key"
          value={filter.search}
          onChange={(search) => bench.changeFilter({ search })}
        />
        <Button look="quiet" icon={Undo2} title="Undo" disabled={!draft.canUndo} onClick={draft.undo} />
        <Button look="quiet" icon={Redo2} title="Redo" disabled={!draft.canRedo} onClick={draft.redo} />
        <Button
          look="quiet"
          icon={Eraser}
          title="Discard all edits"
          disabled={!draft.isEdited}
          onClick={() => draft.edit(() => draft.original.scenario, { files: draft.original.files })}
        />
        <Button icon={FilePlus2} onClick={given.pick}>
          Your rows…
        </Button>
        <SaveMenu draft={draft} />
      </div>
      <Frames draft={draft} shown={shown} isSettled={!query.isFetching} />
      {shown && mode === 'Two configs' && <SideBySide bench={bench} shown={shown} />}
      {shown && mode === 'Real table' && <RealTable bench={bench} shown={shown} />}
      {(mode === 'Replay' || query.error) && (
        <div className="wb-body">
          <div className="wb-panes">
            {query.error && <Trouble error={query.error} draft={draft} retry={query.refetch} />}
            {shown &&
              (lacksKey(draft) ? (
                <KeyQuestion draft={draft} columns={shown.view.sourceColumns} />
              ) : (
                <Notices summary={shown.view.summary} bench={bench} />
              ))}
            {(shown || (query.error && scenario.frames[frame]?.rows)) && (
              <IncomingPane bench={bench} shown={shown} />
            )}
            {shown && <TablePane bench={bench} shown={shown} />}
            {shown && <TimelinePane bench={bench} shown={shown} />}
          </div>
          <Inspector
            bench={bench}
            shown={shown}
            columns={declared.length > 0 ? declared : (shown?.view.sourceColumns ?? [])}
          />
        </div>
      )}
      {query.isFetching && (
        <Working step={`Replaying frame ${frameInHand + 1}`} done={frameInHand} total={frame + 1} />
      )}
      {given.paths.length > 0 && (
        <TablesDialog
          paths={given.paths}
          input={input}
          frame={frame}
          onClose={given.clear}
          onUse={(edited, files, goTo) => {
            draft.edit(() => edited, { files, goTo });
            if (edited.frames[goTo]?.actual !== scenario.frames[goTo]?.actual)
              setMode(edited.frames[goTo]?.actual ? 'Real table' : 'Replay');
          }}
        />
      )}
    </div>
  );
}
