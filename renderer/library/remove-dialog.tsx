import { useMutation, useQuery } from '@tanstack/react-query';
import type { ArchiveRow } from '../../shared/contract/library.ts';
import { thinnedWords } from '../../shared/import-words.ts';
import { counted, formatStart, shortId } from '../../shared/words.ts';
import { api, engine } from '../engine/client.ts';
import { commandTitle } from '../runs/command-title.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Callout, Loaded } from '../ui/messages.tsx';
import { Status } from '../ui/status.tsx';

export function RemoveDialog({
  archive: { archiveId, name, runs: held },
  onClose,
}: {
  archive: ArchiveRow;
  onClose(): void;
}) {
  const removal = useMutation({ mutationFn: () => engine.library.remove({ archiveId }) });
  const thinned = useQuery(api.library.runsPartlyIn.queryOptions({ input: { archiveId } })).data ?? 0;
  return (
    <Loaded query={useQuery(api.library.runsOnlyIn.queryOptions({ input: { archiveId } }))}>
      {(runs) => (
        <FormDialog
          title={`Remove ${name}?`}
          action="Remove"
          dangerous
          onSubmit={() => removal.mutateAsync()}
          onClose={onClose}
        >
          <p>
            The library's copy is erased, and the journal records that it was.{' '}
            {runs.length === 0
              ? held > 0 && 'Other archives hold all of its runs, so no run goes.'
              : `${counted(runs.length, 'run')} that no other archive holds will go with it:`}
          </p>
          <ul className="leaving-runs">
            {runs.map((run) => (
              <li key={run.runId} className="row">
                <Status status={run.status} iconOnly />
                <span className="grow">{commandTitle(run.command)}</span>
                <span className="soft">{formatStart(run)}</span>
                <code className="faint">{shortId(run.runId)}</code>
              </li>
            ))}
          </ul>
          {thinned > 0 && <Callout tone="warn">{thinnedWords(thinned)}</Callout>}
          {removal.isPending && <progress aria-label="Removing" />}
        </FormDialog>
      )}
    </Loaded>
  );
}
