import './files.css';
import type { CSSProperties } from 'react';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import { formatBytes } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Button, SearchField } from '../../ui/controls.tsx';
import { Empty } from '../../ui/messages.tsx';
import { PagedList } from '../../ui/paged-list.tsx';
import { setParams, useRoute } from '../../ui/route.ts';
import { Badge } from '../../ui/status.tsx';
import { pagesOf } from '../../ui/use-pages.ts';
import { FileView } from './file-view.tsx';

const LAYOUT = {
  gridTemplateColumns: 'minmax(300px, 38%) minmax(0, 1fr)',
  '--columns': 'minmax(0, 1fr) auto 56px',
} as CSSProperties;

export default function FilesTab({ run: { runId } }: { run: RunDetail }) {
  const { search, archiveId, path, line, all } = useRoute().params;
  return (
    <div className="split" style={LAYOUT}>
      <div className="fill">
        <div className="toolbar">
          <SearchField
            label="Find a file"
            value={search}
            onChange={(value) => setParams({ search: value })}
          />
          <Button aria-pressed={Boolean(all)} onClick={() => setParams({ all: all ? null : 1 })}>
            Whole archive
          </Button>
        </div>
        <PagedList
          label="Files"
          source={pagesOf(api.files.list, { runId, search, wholeArchive: Boolean(all) })}
          rowHeight={26}
          isSelected={(file) => file.archiveId === archiveId && file.path === path}
          onOpen={(file) => setParams({ archiveId: file.archiveId, path: file.path, line: null })}
          empty={<Empty>No file matches.</Empty>}
        >
          {({ name, path, size, role }) => (
            <div className="list-row" title={path}>
              <span className="row" style={{ gap: 0 }}>
                <span className="clip faint">{name.slice(0, name.lastIndexOf('/') + 1)}</span>
                <span className="clip" style={{ flex: 'none', maxWidth: '100%' }}>
                  {name.slice(name.lastIndexOf('/') + 1)}
                </span>
              </span>
              <span>
                {role && (
                  <Badge tone={role === 'own' ? 'accent' : 'plain'}>
                    {role === 'own' ? 'this run' : 'another run'}
                  </Badge>
                )}
              </span>
              <span className="numeric faint small">{size !== null && formatBytes(size)}</span>
            </div>
          )}
        </PagedList>
      </div>
      {archiveId && path ? (
        <FileView
          key={path}
          archiveId={archiveId}
          path={path}
          line={line && /^[1-9]\d*$/.test(line) ? Number(line) : undefined}
        />
      ) : (
        <Empty title="Choose a file">
          These are the folders that hold this run's records. dbt leaves files of earlier runs in them too.
          Credentials are masked.
        </Empty>
      )}
    </div>
  );
}
