import './why.css';
import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { useState } from 'react';
import type { Site } from '../../../shared/contract/why.ts';
import { api } from '../../engine/client.ts';
import { CodeView } from '../../ui/code-view.tsx';
import { Button } from '../../ui/controls.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Loaded } from '../../ui/messages.tsx';
import { runHref } from '../../ui/route.ts';

/** A line of Jinja, which opens its code at that line. */
export function SiteLink({ runId, site }: { runId: string; site: Site }) {
  const [isOpen, setOpen] = useState(false);
  const source = useQuery(api.why.source.queryOptions({ input: { runId, sourceId: site.sourceId } }));
  const { path, file } = source.data ?? {};
  const line = site.line + (file?.firstLine ?? 1) - 1;
  const place = file ? `${path}:${line}` : `line ${line} of its code`;
  return (
    <>
      <button type="button" className="site" title={site.text} onClick={() => setOpen(true)}>
        <span className="small clip">
          {site.title} · {place}
        </span>
        <code className="clip">{site.text}</code>
      </button>
      {isOpen && (
        <Dialog label={`Code of ${site.title}`} className="source-dialog" onClose={() => setOpen(false)}>
          <div className="fill">
            <div className="toolbar">
              <h2>{site.title}</h2>
              <span className="faint clip grow">{path && `from ${path}, `}as the manifest has it</span>
              {file && (
                <a href={runHref(runId, 'files', { archiveId: file.archiveId, path: file.path, line })}>
                  Open the file at line {line}
                </a>
              )}
              <Button look="quiet" icon={X} title="Close" onClick={() => setOpen(false)} />
            </div>
            <Loaded query={source}>
              {({ code }) => (
                <CodeView label="Code" text={code} language="jinja-sql" markedLine={site.line} />
              )}
            </Loaded>
          </div>
        </Dialog>
      )}
    </>
  );
}
