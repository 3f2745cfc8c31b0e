import { useMutation } from '@tanstack/react-query';
import { ChevronDown } from 'lucide-react';
import { useState } from 'react';
import { Button as AriaButton, Menu, MenuItem, MenuTrigger, Popover } from 'react-aria-components';
import { fileNamesOf, type ReplayInput, replayInput } from '../../shared/snapshots/scenario.ts';
import { api, engine, queryClient } from '../engine/client.ts';
import { saveFile } from '../engine/files.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { Callout } from '../ui/messages.tsx';
import { useRoute } from '../ui/route.ts';
import { Labelled } from './parts.tsx';
import { Working } from './trouble.tsx';
import type { Draft } from './use-draft.ts';

function SaveDialog({
  input,
  onSaved,
  onClose,
}: {
  input: ReplayInput;
  onSaved: Draft['markSaved'];
  onClose(): void;
}) {
  const [, kind, openedName] = useRoute().steps;
  const used = fileNamesOf(input.scenario);
  async function save({ name = '' }: Record<string, string>) {
    const files = Object.fromEntries(Object.entries(input.files).filter(([file]) => used.includes(file)));
    const text = JSON.stringify({ scenario: { ...input.scenario, name }, files });
    await engine.work.save({ kind: 'scenario', name, text });
    await queryClient.invalidateQueries({ queryKey: api.work.key() });
    onSaved(kind === 'saved' && openedName === name.trim() ? replayInput.parse(JSON.parse(text)) : undefined);
  }
  return (
    <FormDialog title="Save to the library" action="Save" onSubmit={save} onClose={onClose}>
      <Labelled label="Name">
        <input className="field" name="name" required maxLength={200} defaultValue={input.scenario.name} />
      </Labelled>
      <p className="soft">
        A scenario of the same name is replaced.{' '}
        {used.length > 0 && 'Its files stay where they are; only their paths are saved.'}
      </p>
    </FormDialog>
  );
}

export function SaveMenu({ draft: { input, scenario, frame, isSaved, markSaved } }: { draft: Draft }) {
  const [isNaming, setIsNaming] = useState(false);
  const stem = scenario.name.replace(/[^\p{L}\d_-]+/gu, '-');
  const table = (format: 'csv' | 'parquet') => async () =>
    saveFile(
      `${stem}-frame-${frame + 1}.${format}`,
      await engine.replay.tableFile({ ...input, frame, format }),
    );
  const actions: Record<string, () => unknown> = {
    'To the library…': () => setIsNaming(true),
    'As a scenario file': async () => {
      const { scenarioAsYaml } = await import('../../shared/snapshots/scenario-text.ts');
      saveFile(`${stem}.yml`, scenarioAsYaml(scenario));
    },
    'As a dbt project': async () => saveFile(`${stem}-dbt.zip`, await engine.replay.dbtProject(input)),
    "This frame's table as CSV": table('csv'),
    "This frame's table as Parquet": table('parquet'),
  };
  const action = useMutation({ mutationFn: async (name: string) => actions[name]?.() });
  return (
    <>
      {isSaved && (
        <span className="soft" role="status">
          Saved
        </span>
      )}
      <MenuTrigger>
        <AriaButton className="button">
          Save <ChevronDown aria-hidden />
        </AriaButton>
        <Popover className="wb-menu" placement="bottom end" offset={4}>
          <Menu onAction={(name) => action.mutate(String(name))}>
            {Object.keys(actions).map((name) => (
              <MenuItem key={name} id={name}>
                {name}
              </MenuItem>
            ))}
          </Menu>
        </Popover>
      </MenuTrigger>
      {isNaming && <SaveDialog input={input} onSaved={markSaved} onClose={() => setIsNaming(false)} />}
      {action.isPending && <Working step="Writing the file" />}
      {action.error && (
        <Dialog label="Nothing was saved" onClose={action.reset}>
          <div className="stack padded">
            <h2>Nothing was saved</h2>
            <Callout tone="bad">{action.error.message}</Callout>
            <div className="dialog-actions">
              <Button onClick={action.reset}>Close</Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
