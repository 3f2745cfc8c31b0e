import { useMutation } from '@tanstack/react-query';
import { Download, FolderOutput } from 'lucide-react';
import { useState } from 'react';
import type { StageQuery, WrittenTarget } from '../../shared/contract/stages.ts';
import { counted, shortId } from '../../shared/words.ts';
import { engine } from '../engine/client.ts';
import { desktop } from '../engine/connection.ts';
import { blobOf, saveFile } from '../engine/files.ts';
import { Button } from '../ui/controls.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Callout } from '../ui/messages.tsx';
import { runHref } from '../ui/route.ts';

interface TargetDialogProps {
  query: StageQuery;
  onWritten(written: WrittenTarget): void;
  onClose(): void;
}

function TargetDialog({ query: { id, runId }, onWritten, onClose }: TargetDialogProps) {
  const [folder, setFolder] = useState('');
  async function choose() {
    const [parent] = (await desktop?.pick({ title: 'Choose where the new folder goes', folder: true })) ?? [];
    if (parent) setFolder(`${parent}/state-${shortId(runId ?? id)}`);
  }
  return (
    <FormDialog
      title="Write target/ for dbt --state"
      action="Write"
      onSubmit={() => engine.stages.writeTarget({ id, folder }).then(onWritten)}
      onClose={onClose}
    >
      <p className="soft">
        The run's artifacts and compiled SQL go into a new or empty folder, with credentials masked.
      </p>
      <div className="row">
        <input
          className="field grow"
          aria-label="The folder's whole path"
          placeholder="The folder's whole path"
          spellCheck={false}
          required
          value={folder}
          onChange={(event) => setFolder(event.target.value)}
        />
        {desktop && <Button onClick={choose}>Choose…</Button>}
      </div>
    </FormDialog>
  );
}

async function saveArchive(id: string): Promise<void> {
  const pieces = [];
  for await (const piece of await engine.stages.archive({ id })) pieces.push(blobOf(piece));
  saveFile('dbt_artifacts.zip', new Blob(pieces));
}

export function TakeOut({ query }: { query: StageQuery }) {
  const { id, runId, target, archive, log, holdsSecrets } = query;
  const [asking, setAsking] = useState<'target' | 'archive'>();
  const [written, setWritten] = useState<WrittenTarget>();
  const save = useMutation({ mutationFn: () => saveArchive(id) });
  const onClose = () => setAsking(undefined);
  return (
    <>
      <div className="row">
        <Button icon={FolderOutput} disabled={!target} onClick={() => setAsking('target')}>
          Write target/…
        </Button>
        <Button
          icon={Download}
          disabled={!archive || save.isPending}
          onClick={() => (holdsSecrets ? setAsking('archive') : save.mutate())}
        >
          Save the archive
        </Button>
        {runId && log && (
          <a className="button" href={runHref(runId, 'files', { archiveId: log.archiveId, path: log.path })}>
            Show dbt.log
          </a>
        )}
      </div>
      {save.error && <Callout tone="bad">{save.error.message}</Callout>}
      {written && (
        <Callout tone="good">
          <div className="row" role="status">
            <span>
              Wrote {counted(written.files, 'file')}. Give dbt <code>--state {written.folder}</code>
            </span>
            <CopyButton title="Copy the folder's path" text={written.folder} />
          </div>
          {written.notes.filter((note) => !query.notes.includes(note)).join('\n')}
        </Callout>
      )}
      {asking === 'target' && <TargetDialog query={query} onWritten={setWritten} onClose={onClose} />}
      {asking === 'archive' && (
        <FormDialog
          title="This archive holds credentials"
          action="Save it unmasked"
          dangerous
          onSubmit={() => saveArchive(id)}
          onClose={onClose}
        >
          <p className="soft">It is saved byte for byte, so whoever gets the file can read them.</p>
        </FormDialog>
      )}
    </>
  );
}
