import { useQuery } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, useState } from 'react';
import type { ArchiveRow } from '../../shared/contract/library.ts';
import { counted, formatBytes, formatInstant, formatStart, shortId } from '../../shared/words.ts';
import { api, engine } from '../engine/client.ts';
import { MembersDialog } from '../integrity/members-dialog.tsx';
import { Button } from '../ui/controls.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/messages.tsx';
import { hrefOf } from '../ui/route.ts';
import { Badge, Status } from '../ui/status.tsx';

const ROW_HEIGHT = 33;

function RemoveDialog({ archive: { archiveId, name }, onClose }: { archive: ArchiveRow; onClose(): void }) {
  return (
    <Loaded query={useQuery(api.library.runsOnlyIn.queryOptions({ input: { archiveId } }))}>
      {(runs) => (
        <FormDialog
          title={`Remove ${name}?`}
          action="Remove"
          dangerous
          onSubmit={() => engine.library.remove({ archiveId })}
          onClose={onClose}
        >
          <p>
            The library's copy is erased, and the journal records that it was.{' '}
            {runs.length === 0
              ? 'Other archives hold all of its runs, so no run goes.'
              : `${counted(runs.length, 'run')} that no other archive holds will go with it:`}
          </p>
          <ul className="leaving-runs">
            {runs.map((run) => (
              <li key={run.runId} className="row">
                <Status status={run.status} iconOnly />
                <span className="grow">dbt {run.command}</span>
                <span className="soft">{formatStart(run)}</span>
                <code className="faint">{shortId(run.runId)}</code>
              </li>
            ))}
          </ul>
        </FormDialog>
      )}
    </Loaded>
  );
}

export function Archives({ archives, readOnly }: { archives: ArchiveRow[]; readOnly: boolean }) {
  const [leaving, setLeaving] = useState<ArchiveRow>();
  const [hashing, setHashing] = useState<ArchiveRow>();
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: archives.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  }).getVirtualItems();
  const [from, to] = [rows[0]?.index ?? 0, (rows.at(-1)?.index ?? -1) + 1];
  return (
    <section className="fill" aria-label="Archives">
      <h2>Archives</h2>
      <div className="scroll" ref={scroller}>
        <table className="table archives" aria-rowcount={archives.length + 1}>
          <thead>
            <tr>
              <th>Name</th>
              <th>From</th>
              <th>Imported</th>
              <th className="numeric">Size</th>
              <th className="numeric">Runs</th>
              <td />
            </tr>
          </thead>
          <tbody>
            <tr aria-hidden style={{ height: from * ROW_HEIGHT }} />
            {archives.slice(from, to).map((archive, at) => (
              <tr key={archive.archiveId} aria-rowindex={from + at + 2} style={{ height: ROW_HEIGHT }}>
                <td>
                  <span className="row">
                    <span className="clip">{archive.name}</span>
                    {archive.gaps.length > 0 && (
                      <Badge tone="warn" title={archive.gaps.join('\n')}>
                        {counted(archive.gaps.length, 'unreadable file')}
                      </Badge>
                    )}
                    {archive.secrets.length > 0 && (
                      <Badge title={archive.secrets.join('\n')}>holds credentials</Badge>
                    )}
                  </span>
                </td>
                <td className="soft clip" title={archive.origin}>
                  {archive.origin}
                </td>
                <td className="soft clip">{formatInstant(archive.importedAt)}</td>
                <td className="numeric soft">{formatBytes(archive.bytes)}</td>
                <td className="numeric">
                  <a href={hrefOf(['runs'], { archiveId: archive.archiveId })}>
                    {counted(archive.runs, 'run')}
                  </a>
                </td>
                <td className="numeric">
                  <Button
                    look="quiet"
                    aria-label={`Hashes of ${archive.name}`}
                    onClick={() => setHashing(archive)}
                  >
                    Hashes…
                  </Button>
                  <Button
                    look="quiet"
                    disabled={readOnly}
                    aria-label={`Remove ${archive.name}`}
                    onClick={() => setLeaving(archive)}
                  >
                    Remove…
                  </Button>
                </td>
              </tr>
            ))}
            <tr aria-hidden style={{ height: (archives.length - to) * ROW_HEIGHT }} />
          </tbody>
        </table>
      </div>
      {hashing && <MembersDialog archive={hashing} onClose={() => setHashing(undefined)} />}
      {leaving && <RemoveDialog archive={leaving} onClose={() => setLeaving(undefined)} />}
    </section>
  );
}
