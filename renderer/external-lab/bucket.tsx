import { FilePlus2, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { BucketFile, ExternalLabState, LabRun } from '../../shared/contract/external-lab.ts';
import { formatBytes } from '../../shared/words.ts';
import { Button } from '../ui/controls.tsx';
import { Empty } from '../ui/messages.tsx';
import { FileDialog, type LabFile } from './file-dialog.tsx';
import { withArrival, withoutFiles, withRenamed } from './script-edits.ts';

const ORIGINS: Record<BucketFile['origin'], string> = {
  sample: 'the sample',
  lab: 'written here',
  disk: 'your disk',
};

interface BucketProps {
  lab: ExternalLabState;
  /** Undefined if the last run failed as a whole. */
  run: LabRun | undefined;
  onChange(lab: ExternalLabState): void;
  /** Further ways to add files. */
  children: ReactNode;
}

export const lastExternalTable = (run: LabRun | undefined): string | undefined =>
  run?.tables.findLast(({ kind }) => kind === 'external table')?.title;

/** Where a new file goes: beside the last one, which the script's stage most likely covers. */
export const lastFolder = (run: LabRun | undefined): string =>
  run?.files.at(-1)?.path.replace(/[^/]*$/, '') ?? '';

export function Bucket({ lab, run, onChange, children }: BucketProps) {
  const [editing, setEditing] = useState<LabFile>();
  const files =
    run?.files ?? lab.files.map(({ path, text }): BucketFile => ({ path, size: text.length, origin: 'lab' }));
  const isNew = !lab.files.some((file) => file === editing);

  function save(file: LabFile, arrivesLater: boolean) {
    const renamed = editing && !isNew ? withRenamed(lab.script, editing.path, file.path) : lab.script;
    const script = arrivesLater ? withArrival(renamed, [file.path], lastExternalTable(run)) : renamed;
    onChange({ ...lab, script, files: [...lab.files.filter((other) => other !== editing), file] });
  }
  function startFile() {
    const text = lab.sample ? '1001,142,O,59.90,2026-03-05,2-HIGH\n' : '';
    setEditing({ path: `${lastFolder(run)}new-${lab.files.length + 1}.csv`, text });
  }

  return (
    <>
      <div className="toolbar wrap">
        <Button icon={FilePlus2} onClick={startFile}>
          Write a file…
        </Button>
        {children}
      </div>
      {files.length === 0 ? (
        <Empty title="The bucket is empty">Add a CSV file, plain or gzipped.</Empty>
      ) : (
        <table className="table xlab-files" aria-label="Files in the bucket">
          <thead>
            <tr>
              <th>Path</th>
              <th className="numeric">Size</th>
              <th>From</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {files.map(({ path, size, origin, start }) => {
              const own = origin === 'lab' ? lab.files.find((file) => file.path === path) : undefined;
              return (
                <tr key={path}>
                  <td>
                    <code>{path}</code>
                    <pre className="soft">{start}</pre>
                  </td>
                  <td className="numeric soft">{formatBytes(size)}</td>
                  <td className="soft clip">{ORIGINS[origin]}</td>
                  <td className="numeric">
                    {own && (
                      <>
                        <Button
                          look="quiet"
                          icon={Pencil}
                          title={`Edit ${path}`}
                          onClick={() => setEditing(own)}
                        />
                        <Button
                          look="quiet"
                          icon={Trash2}
                          title={`Remove ${path}`}
                          onClick={() => onChange(withoutFiles(lab, [path]))}
                        />
                      </>
                    )}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      {editing && (
        <FileDialog
          file={editing}
          isNew={isNew}
          taken={files.map(({ path }) => path).filter((path) => isNew || path !== editing.path)}
          onSave={save}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
