import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, useState } from 'react';
import type { ArchiveRow } from '../../shared/contract/library.ts';
import { counted, formatBytes, formatCount, formatInstant } from '../../shared/words.ts';
import { MembersDialog } from '../integrity/members-dialog.tsx';
import { Button, SearchField } from '../ui/controls.tsx';
import { Empty } from '../ui/messages.tsx';
import { hrefOf } from '../ui/route.ts';
import { Badge } from '../ui/status.tsx';
import { RemoveDialog } from './remove-dialog.tsx';

const ROW_HEIGHT = 33;
const CREDENTIALS = 'holds credentials';

const wordsOf = ({ name, origin, secrets }: ArchiveRow) =>
  `${name} ${origin} ${secrets.length > 0 ? CREDENTIALS : ''}`.toLowerCase();

export function Archives({ archives: all, readOnly }: { archives: ArchiveRow[]; readOnly: boolean }) {
  const [leaving, setLeaving] = useState<ArchiveRow>();
  const [hashing, setHashing] = useState<ArchiveRow>();
  const [search, setSearch] = useState('');
  const archives = search
    ? all.filter((archive) => wordsOf(archive).includes(search.trim().toLowerCase()))
    : all;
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
      <div className="row">
        <h2>Archives</h2>
        <span className="soft grow" role="status">
          {search && `${formatCount(archives.length)} of `}
          {formatCount(all.length)}
        </span>
        <SearchField label="Find an archive" value={search} onChange={setSearch} />
      </div>
      <div className="scroll" ref={scroller}>
        <table className="table archives" aria-rowcount={archives.length + 1}>
          <thead>
            <tr>
              <th>Name</th>
              <th>From</th>
              <th>Imported</th>
              <th className="numeric">Size</th>
              <th className="numeric">Runs</th>
              <th aria-label="Actions" />
            </tr>
          </thead>
          <tbody>
            <tr aria-hidden style={{ height: from * ROW_HEIGHT }} />
            {archives.slice(from, to).map((archive, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: the focus stays in its place when an archive is removed
              <tr key={from + at} aria-rowindex={from + at + 2} style={{ height: ROW_HEIGHT }}>
                <td>
                  <span className="row">
                    <span className="clip" title={archive.name}>
                      {archive.name}
                    </span>
                    {archive.gaps.length > 0 && (
                      <Badge tone="warn" title={archive.gaps.join('\n')}>
                        {counted(archive.gaps.length, 'unreadable file')}
                      </Badge>
                    )}
                    {archive.secrets.length > 0 && (
                      <Badge title={archive.secrets.join('\n')}>{CREDENTIALS}</Badge>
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
        {archives.length === 0 && <Empty>No archive has that in its name or its path.</Empty>}
      </div>
      {hashing && <MembersDialog archive={hashing} onClose={() => setHashing(undefined)} />}
      {leaving && <RemoveDialog archive={leaving} onClose={() => setLeaving(undefined)} />}
    </section>
  );
}
