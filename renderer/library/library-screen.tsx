import './library.css';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '../engine/client.ts';
import { libraryState, openLibrary } from '../engine/library-state.ts';
import { FolderField } from '../integrity/folder-field.tsx';
import { VerifyDialog } from '../integrity/verify-dialog.tsx';
import { Button } from '../ui/controls.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Callout, Empty, Loaded } from '../ui/messages.tsx';
import { setParams, useRoute } from '../ui/route.ts';
import { useStore } from '../ui/store.ts';
import { Archives } from './archives.tsx';
import { BackupDialog } from './backup-dialog.tsx';
import { Projects } from './projects.tsx';
import { Strays } from './strays.tsx';

function SwitchDialog({ onClose }: { onClose(): void }) {
  return (
    <FormDialog
      title="Open another library"
      action="Open"
      onSubmit={({ folder = '', readOnly }) => openLibrary(folder, readOnly !== undefined)}
      onClose={onClose}
    >
      <p className="soft">An empty or a new folder becomes a new library.</p>
      <FolderField name="folder" label="Folder" required />
      <label className="row">
        <input type="checkbox" name="readOnly" />
        Read-only: change nothing in it, as when reviewing someone else's
      </label>
    </FormDialog>
  );
}

export default function LibraryScreen() {
  const { switching } = useRoute().params;
  const { folder, readOnly = false } = useStore(libraryState) ?? {};
  const [dialog, setDialog] = useState<'verify' | 'backup'>();
  return (
    <div className="fill library">
      <header className="screen-head">
        <h1>Library</h1>
        <code className="soft clip grow">{folder}</code>
        <Button onClick={() => setDialog('verify')}>Verify…</Button>
        <Button onClick={() => setDialog('backup')}>Back up…</Button>
        <Button onClick={() => setParams({ switching: 'yes' })}>Open another library…</Button>
      </header>
      {readOnly && (
        <section>
          <Callout tone="accent">
            This library is open read-only. Nothing in its folder changes, and all that you see was read
            afresh from its originals.
          </Callout>
        </section>
      )}
      <Strays />
      <Loaded query={useQuery(api.library.archives.queryOptions())}>
        {(archives) =>
          archives.length === 0 ? (
            <Empty title="The library is empty">
              {readOnly
                ? 'Open another library to import anything.'
                : 'Drop a zip or a folder anywhere in this window.'}
            </Empty>
          ) : (
            <>
              <Projects readOnly={readOnly} />
              <Archives archives={archives} readOnly={readOnly} />
            </>
          )
        }
      </Loaded>
      {switching && <SwitchDialog onClose={() => setParams({ switching: null })} />}
      {dialog === 'verify' && <VerifyDialog onClose={() => setDialog(undefined)} />}
      {dialog === 'backup' && <BackupDialog onClose={() => setDialog(undefined)} />}
    </div>
  );
}
