import './library.css';
import { useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import { api } from '../engine/client.ts';
import { desktop } from '../engine/connection.ts';
import { libraryState, openLibrary } from '../engine/library-state.ts';
import { Button } from '../ui/controls.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Empty, Loaded } from '../ui/messages.tsx';
import { setParams, useRoute } from '../ui/route.ts';
import { useStore } from '../ui/store.ts';
import { Archives } from './archives.tsx';
import { Projects } from './projects.tsx';

function SwitchDialog({ onClose }: { onClose(): void }) {
  const input = useRef<HTMLInputElement>(null);
  async function browse() {
    const [folder] = (await desktop?.pick({ title: 'Choose a library', folder: true })) ?? [];
    if (folder && input.current) input.current.value = folder;
  }
  return (
    <FormDialog
      title="Open another library"
      action="Open"
      onSubmit={({ folder = '' }) => openLibrary(folder)}
      onClose={onClose}
    >
      <p className="soft">An empty or a new folder becomes a new library.</p>
      <div className="row">
        <input
          ref={input}
          className="field grow"
          name="folder"
          aria-label="Folder"
          placeholder="The folder's whole path"
          required
        />
        {desktop && <Button onClick={browse}>Browse…</Button>}
      </div>
    </FormDialog>
  );
}

export default function LibraryScreen() {
  const { switching } = useRoute().params;
  return (
    <div className="fill library">
      <header className="screen-head">
        <h1>Library</h1>
        <code className="soft clip grow">{useStore(libraryState)?.folder}</code>
        <Button onClick={() => setParams({ switching: 'yes' })}>Open another library…</Button>
      </header>
      <Loaded query={useQuery(api.library.archives.queryOptions())}>
        {(archives) =>
          archives.length === 0 ? (
            <Empty title="The library is empty">Drop a zip or a folder anywhere in this window.</Empty>
          ) : (
            <>
              <Projects />
              <Archives archives={archives} />
            </>
          )
        }
      </Loaded>
      {switching && <SwitchDialog onClose={() => setParams({ switching: null })} />}
    </div>
  );
}
