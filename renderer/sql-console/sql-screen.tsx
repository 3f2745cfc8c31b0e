import './sql-console.css';
import { Play, Save } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { CodeView } from '../ui/code-view.tsx';
import { Button } from '../ui/controls.tsx';
import { Callout, Empty } from '../ui/messages.tsx';
import { useStore } from '../ui/store.ts';
import { completion } from './completion.ts';
import { answer, cancel, draft, replaceDraft, run, setAside } from './draft.ts';
import { ResultView } from './result-view.tsx';
import { SaveDialog } from './save-dialog.tsx';
import { Sidebar } from './sidebar.tsx';

function Answer() {
  const shown = useStore(answer);
  switch (shown.state) {
    case 'done':
      return <ResultView key={shown.result.resultId} result={shown.result} />;
    case 'failed':
      return (
        <div className="scroll padded">
          <Callout tone="bad">
            <pre className="sql-error">{messageOf(shown.error)}</pre>
          </Callout>
        </div>
      );
    case 'running':
      return <Empty>Running…</Empty>;
    case 'idle':
      return (
        <Empty title="Query your runs">
          One SELECT in DuckDB's SQL, over the views on the left. Nothing can be changed from here.
        </Empty>
      );
  }
}

export default function SqlScreen() {
  const { sql, name } = useStore(draft);
  const [unsaved] = useStore(setAside);
  const isRunning = useStore(answer).state === 'running';
  const [isSaving, setSaving] = useState(false);

  function onKeyDown(event: KeyboardEvent) {
    if (!(event.ctrlKey || event.metaKey) || !['Enter', 's'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 's') setSaving(true);
    else run();
  }

  return (
    <div className="split">
      <Sidebar />
      <div className="fill">
        <div className="toolbar">
          <h1 className="sql-title">SQL</h1>
          <span className="soft clip grow">{name}</span>
          {unsaved ? (
            <Button look="quiet" onClick={() => replaceDraft(unsaved)}>
              Back to your unsaved query
            </Button>
          ) : (
            <span className="faint small">Tab completes, and Ctrl or Cmd+Enter runs</span>
          )}
          <Button icon={Save} title="Ctrl or Cmd+S" onClick={() => setSaving(true)}>
            Save
          </Button>
          <Button disabled={!isRunning} onClick={cancel}>
            Cancel
          </Button>
          <Button look="primary" icon={Play} onClick={() => run()}>
            Run
          </Button>
        </div>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: hears the shortcuts from the editor inside */}
        <div className="sql-editor" onKeyDown={onKeyDown}>
          <CodeView
            label="Query"
            text={sql}
            language="sql"
            extension={completion}
            onChange={(text) =>
              text !== draft.get().sql && draft.set({ ...draft.get(), sql: text, isEdited: true })
            }
          />
        </div>
        <Answer />
      </div>
      {isSaving && <SaveDialog onClose={() => setSaving(false)} />}
    </div>
  );
}
