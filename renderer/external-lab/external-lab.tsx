import { useQuery } from '@tanstack/react-query';
import { RotateCcw, Save } from 'lucide-react';
import { useState } from 'react';
import {
  type DiskEntry,
  type ExternalLabState,
  externalLabState,
  type LabInput,
} from '../../shared/contract/external-lab.ts';
import { api, engine } from '../engine/client.ts';
import { libraryState } from '../engine/library-state.ts';
import { useKeeping } from '../learn/use-keeping.ts';
import { Button, Select } from '../ui/controls.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Callout, Loaded } from '../ui/messages.tsx';
import { hrefOf, navigate, type Route, useRoute } from '../ui/route.ts';
import { createStore, useStore } from '../ui/store.ts';
import { ExternalLabBench } from './bench.tsx';
import { withoutFiles } from './script-edits.ts';
import { FOLDER_LAB, SAMPLE_LAB } from './starters.ts';

const labHref = (params: Route['params'] = {}) => hrefOf(['learn', 'external'], params);

const KIND = 'external-lab';
/** Begins the names under which edits are kept, apart from what was saved. */
const EDITS = 'Edits of ';
const editsOf = (href: string) => ({ kind: KIND, name: (EDITS + href).slice(0, 200) }) as const;

/** By library and address. Edits outlive the screen, even before they reach the library. */
const drafts = createStore<Record<string, Partial<LabInput> | undefined>>({});
const draftKeyOf = (href: string) => `${libraryState.get()?.folder} ${href}`;
const changeDraft = (href: string, change: Partial<LabInput>) =>
  drafts.set({ ...drafts.get(), [draftKeyOf(href)]: { ...drafts.get()[draftKeyOf(href)], ...change } });

const read = async (name: string) =>
  externalLabState.parse(JSON.parse(await engine.work.read({ kind: KIND, name })));

async function load({ run, node, saved, folder }: Route['params']): Promise<ExternalLabState> {
  if (run && node) return engine.externalLab.openSource({ runId: run, uniqueId: node });
  if (saved) return read(saved);
  return folder ? FOLDER_LAB : SAMPLE_LAB;
}

function OpenLab({ href, draft, original }: { href: string; draft: LabInput; original: ExternalLabState }) {
  const { lab } = draft;
  const keep = (edited: ExternalLabState) =>
    edited === original
      ? engine.work.remove(editsOf(href))
      : engine.externalLab.save({ name: editsOf(href).name, lab: edited });
  const { error } = useKeeping(lab, keep, ({ files }) => files !== lab.files || lab === original);

  function onFolders(disk: DiskEntry[]) {
    const madeUp = href.includes('node=') ? original.files.map(({ path }) => path) : [];
    if (!lab.sample) return changeDraft(href, { lab: withoutFiles(lab, madeUp), disk });
    // The sample's script would not fit other files, so it keeps its own place.
    const own = labHref({ folder: 'own' });
    changeDraft(own, { disk });
    navigate(own);
  }
  return (
    <>
      {error && <Callout tone="warn">Your edits are not being kept: {error}</Callout>}
      <ExternalLabBench
        value={lab}
        onChange={(changed) => changeDraft(href, { lab: changed })}
        disk={{ entries: draft.disk, onChange: (disk) => changeDraft(href, { disk }), onFolders }}
      />
    </>
  );
}

function SaveDialog({
  draft,
  name,
  onClose,
}: {
  draft: LabInput;
  name: string | undefined;
  onClose(): void;
}) {
  async function save({ name = '' }: Record<string, string>) {
    await engine.externalLab.save({ name, lab: draft.lab });
    const href = labHref({ saved: name.trim() });
    await engine.work.remove(editsOf(href));
    changeDraft(href, draft);
    navigate(href);
  }
  return (
    <FormDialog title="Save the lab" action="Save" onSubmit={save} onClose={onClose}>
      <input className="field" name="name" aria-label="Name" defaultValue={name} maxLength={200} required />
      <p className="soft">
        The script and the files written here go into the library, in place of any lab of that name. Files on
        your disk do not.
      </p>
    </FormDialog>
  );
}

export default function ExternalLab() {
  const { run, node, saved, folder } = useRoute().params;
  const params = { run, node, saved, folder };
  const href = labHref(params);
  const [dialog, setDialog] = useState<'save' | 'reset' | 'remove'>();
  const readOnly = useStore(libraryState)?.readOnly;
  const original = useQuery({
    queryKey: [KIND, href],
    queryFn: () => load(params),
    // A source takes several runs to open, and never changes.
    staleTime: saved ? 0 : 'static',
  });
  const kept = useQuery({
    queryKey: [KIND, draftKeyOf(href)],
    queryFn: () => read(editsOf(href).name).catch(() => null),
    staleTime: 'static',
  }).data;
  const edited = useStore(drafts)[draftKeyOf(href)];
  const lab = edited?.lab ?? (kept === null ? original.data : kept);
  const draft = lab && { lab, disk: edited?.disk ?? [] };
  const sources = useQuery(api.externalLab.sources.queryOptions()).data ?? [];
  const work = useQuery(api.work.list.queryOptions({ input: { kind: KIND } })).data ?? [];
  const savedLabs = work.filter(({ name }) => !name.startsWith(EDITS));
  const choices = new Map([
    [labHref(), 'Sample orders'],
    [labHref({ folder: 'own' }), 'Your own files'],
    ...sources.map(
      ({ runId, uniqueId, title }) =>
        [uniqueId === node ? href : labHref({ run: runId, node: uniqueId }), `Source ${title}`] as const,
    ),
    ...savedLabs.map(({ name }) => [labHref({ saved: name }), `Saved: ${name}`] as const),
  ]);
  if (!choices.has(href)) choices.set(href, node ?? saved ?? '');
  const close = () => setDialog(undefined);
  async function remove() {
    navigate(labHref());
    await engine.work.remove({ kind: KIND, name: saved ?? '' });
    await engine.work.remove(editsOf(href));
  }
  return (
    <div className="fill">
      <header className="screen-head xlab-head">
        <a href={hrefOf(['learn'])}>Learn</a>
        <h1>External table lab</h1>
        <Select label="Lab" value={href} onChange={navigate} options={[...choices]} />
        <span className="grow" />
        {saved && (
          <Button look="quiet" disabled={readOnly} onClick={() => setDialog('remove')}>
            Remove…
          </Button>
        )}
        <Button
          look="quiet"
          icon={RotateCcw}
          disabled={lab === original.data && !draft?.disk.length}
          onClick={() => setDialog('reset')}
        >
          Start over…
        </Button>
        <Button icon={Save} disabled={!draft || readOnly} onClick={() => setDialog('save')}>
          Save…
        </Button>
      </header>
      <Loaded query={original}>
        {(start) => draft && <OpenLab original={start} key={href} href={href} draft={draft} />}
      </Loaded>
      {dialog === 'save' && draft && <SaveDialog draft={draft} name={saved} onClose={close} />}
      {dialog === 'reset' && (
        <FormDialog
          title="Start over?"
          action="Start over"
          dangerous
          onSubmit={async () => changeDraft(href, { lab: original.data, disk: [] })}
          onClose={close}
        >
          <p>What you changed in the script and the bucket, and did not save, is lost.</p>
        </FormDialog>
      )}
      {dialog === 'remove' && (
        <FormDialog title={`Remove ${saved}?`} action="Remove" dangerous onSubmit={remove} onClose={close}>
          <p>The saved lab is erased from the library.</p>
        </FormDialog>
      )}
    </div>
  );
}
