import { useMemo, useState } from 'react';
import type { Code, NodeDetail } from '../../../shared/contract/runs.ts';
import { CodeView, type Language } from '../../ui/code-view.tsx';
import { Empty } from '../../ui/messages.tsx';
import { Badge } from '../../ui/status.tsx';
import { useIsAhead } from '../player/node-state.tsx';
import { useWrites } from '../player/written-files.tsx';

function NotYetWritten({ runId, node, folder }: { runId: string; node: string; folder: string }) {
  const { data: writes } = useWrites(runId);
  const write = useMemo(
    () => writes?.find((write) => write.node === node && write.path.startsWith(folder)),
    [writes, node, folder],
  );
  const isAhead = useIsAhead(runId, write?.clock);
  return isAhead && <Badge title="At the playhead, dbt has not written this file">not written yet</Badge>;
}

/** What the user wrote, what Jinja made of it, and what the materialization wrapped it in. */
export function CodePanes({ runId, node, detail }: { runId: string; node: string; detail: NodeDetail }) {
  const [shut, setShut] = useState<string[]>([]);
  const isPython = detail.language === 'python';
  const panes: [title: string, code: Code, language: Language, folder?: string][] = [
    ['Source', detail.source, isPython ? 'text' : 'jinja-sql'],
    ['Compiled SQL', detail.compiled, isPython ? 'text' : 'sql', 'compiled/'],
    ['Run SQL', detail.runSql, 'sql', 'run/'],
  ];
  return (
    <div className="panes code-panes">
      {panes.map(([title, code, language, folder]) =>
        shut.includes(title) ? (
          <button
            key={title}
            type="button"
            className="pane-toggle pane-shut"
            aria-expanded={false}
            onClick={() => setShut(shut.filter((other) => other !== title))}
          >
            {title}
          </button>
        ) : (
          <section key={title} className="fill" aria-label={title}>
            <div className="pane-head">
              <button
                type="button"
                className="pane-toggle"
                title="Fold away"
                aria-expanded
                onClick={() => setShut([...shut, title])}
              >
                {title}
              </button>
              {folder && <NotYetWritten runId={runId} node={node} folder={folder} />}
              {code.text !== null && (
                <span className="faint small clip" title={code.from}>
                  from {code.from}
                </span>
              )}
            </div>
            {code.text === null ? (
              <Empty>{code.why}</Empty>
            ) : (
              <CodeView label={`${title} text`} text={code.text} language={language} wraps={false} />
            )}
          </section>
        ),
      )}
    </div>
  );
}
