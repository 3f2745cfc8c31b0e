import { useState } from 'react';
import type { Code, NodeDetail } from '../../../shared/contract/runs.ts';
import { CodeView, type Language } from '../../ui/code-view.tsx';
import { Empty } from '../../ui/messages.tsx';

/** What the user wrote, what Jinja made of it, and what the materialization wrapped it in. */
export function CodePanes({ detail }: { detail: NodeDetail }) {
  const [shut, setShut] = useState<string[]>([]);
  const isPython = detail.language === 'python';
  const panes: [title: string, code: Code, language: Language][] = [
    ['Source', detail.source, isPython ? 'text' : 'jinja-sql'],
    ['Compiled SQL', detail.compiled, isPython ? 'text' : 'sql'],
    ['Run SQL', detail.runSql, 'sql'],
  ];
  return (
    <div className="panes code-panes">
      {panes.map(([title, code, language]) =>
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
