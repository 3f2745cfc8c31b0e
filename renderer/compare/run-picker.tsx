import { ChevronDown } from 'lucide-react';
import { useState } from 'react';
import type { RunRow } from '../../shared/contract/runs.ts';
import { formatSeconds, formatStart, shortId } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { commandTitle } from '../runs/command-title.ts';
import { Button, SearchField } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Empty } from '../ui/messages.tsx';
import { PagedList } from '../ui/paged-list.tsx';
import { runHref } from '../ui/route.ts';
import { Status } from '../ui/status.tsx';
import { pagesOf } from '../ui/use-pages.ts';

interface RunPickerProps {
  label: string;
  run: RunRow | null;
  /** The list starts with this project's runs. */
  projectId: string | undefined;
  onPick(runId: string): void;
}

const placeOf = ({ project, target }: RunRow) => [project, target].filter(Boolean).join(' · ');

function RunDialog({ label, projectId, onPick, onClose }: Omit<RunPickerProps, 'run'> & { onClose(): void }) {
  const [search, setSearch] = useState('');
  const [isNarrowed, setNarrowed] = useState(true);
  return (
    <Dialog label={`Choose the run: ${label}`} className="compare-dialog" onClose={onClose}>
      <div className="toolbar">
        <SearchField label="Search runs" value={search} onChange={setSearch} />
        {projectId && (
          <label className="row">
            <input
              type="checkbox"
              checked={isNarrowed}
              onChange={({ target }) => setNarrowed(target.checked)}
            />
            This project only
          </label>
        )}
        <span className="grow" />
        <Button onClick={onClose}>Cancel</Button>
      </div>
      <PagedList
        label="Runs to choose from"
        source={pagesOf(api.runs.list, { search, projectId: isNarrowed ? projectId : undefined })}
        rowHeight={32}
        empty={<Empty>No run fits.</Empty>}
        onOpen={({ runId }) => {
          onPick(runId);
          onClose();
        }}
      >
        {(run) => (
          <div className="list-row">
            <Status status={run.status} />
            <span className="clip">{commandTitle(run.command)}</span>
            <span className="clip soft">{placeOf(run)}</span>
            <span className="clip">{formatStart(run)}</span>
            <code className="clip soft">{shortId(run.runId)}</code>
          </div>
        )}
      </PagedList>
    </Dialog>
  );
}

export function RunPicker({ run, ...props }: RunPickerProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <section className="card compare-run" aria-label={props.label}>
      <div className="row">
        <span className="faint">{props.label}</span>
        {run && <Status status={run.status} />}
        <strong className="clip">{run ? commandTitle(run.command) : 'No run yet'}</strong>
        {run && (
          <a className="mono" href={runHref(run.runId)}>
            {shortId(run.runId)}
          </a>
        )}
        <span className="grow" />
        <Button look="quiet" icon={ChevronDown} onClick={() => setOpen(true)}>
          Choose
        </Button>
      </div>
      <p className="soft clip">
        {run && [formatStart(run), formatSeconds(run.durationS), placeOf(run)].filter(Boolean).join(' · ')}
      </p>
      {isOpen && <RunDialog {...props} onClose={() => setOpen(false)} />}
    </section>
  );
}
