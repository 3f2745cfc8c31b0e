import './sql-console.css';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useRef } from 'react';
import type { SqlBatch } from '../../shared/contract/sql.ts';
import { cellText } from '../../shared/sql-values.ts';
import { counted } from '../../shared/words.ts';
import { api, engine } from '../engine/client.ts';
import { CodeView } from '../ui/code-view.tsx';
import { Button } from '../ui/controls.tsx';
import { Empty, Failure } from '../ui/messages.tsx';
import { runHref } from '../ui/route.ts';
import { createStore, useStore } from '../ui/store.ts';

const MOST_ROWS = 1000;
const LONGEST_CELL = 2000;

const draft = createStore(`-- The nodes that took longest, over all runs
select unique_id, count(*) as runs, round(avg(duration_s), 3) as mean_seconds
from results
group by unique_id
order by mean_seconds desc
limit 20`);

async function runQuery(sql: string, signal: AbortSignal): Promise<SqlBatch> {
  const result: SqlBatch = { columns: [], rows: [] };
  for await (const { columns, rows } of await engine.sql.query({ sql, limit: MOST_ROWS + 1 }, { signal })) {
    result.columns = columns;
    result.rows.push(...rows);
  }
  return result;
}

function Grid({ columns, rows }: SqlBatch) {
  const classOf = (column: number) =>
    /int|double|float|decimal/.test(columns[column]?.type ?? '') ? 'numeric' : 'clip';
  return (
    <div className="scroll">
      <table className="table sql-grid mono" aria-label="Result">
        <thead>
          <tr>
            {columns.map(({ name, type }, column) => (
              <th key={name} className={classOf(column)} title={type}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS).map((row, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a result's rows have no other identity
            <tr key={index}>
              {columns.map(({ name }, column) => {
                const value = row[column] ?? null;
                const text = cellText(value).slice(0, LONGEST_CELL);
                return (
                  <td key={name} className={classOf(column)} title={text}>
                    {value === null ? (
                      <span className="faint">null</span>
                    ) : name === 'run_id' ? (
                      <a href={runHref(text)}>{text}</a>
                    ) : (
                      text
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Views() {
  const views = useQuery(api.sql.views.queryOptions()).data ?? [];
  return (
    <aside className="scroll sql-views" aria-label="Views">
      {views.map(({ name, about, columns }) => (
        <details key={name}>
          <summary>
            <code>{name}</code>
            <p className="soft small">{about}</p>
          </summary>
          {columns.map((column) => (
            <div key={column.name} className="row">
              <code className="grow">{column.name}</code>
              <span className="faint small">
                {column.type.replace('timestamp with time zone', 'timestamptz')}
              </span>
            </div>
          ))}
        </details>
      ))}
    </aside>
  );
}

export default function SqlScreen() {
  const sql = useStore(draft);
  const stop = useRef(new AbortController());
  const query = useMutation({
    mutationFn() {
      stop.current.abort();
      stop.current = new AbortController();
      return runQuery(draft.get(), stop.current.signal);
    },
  });
  const cancel = () => {
    stop.current.abort();
    query.reset();
  };
  const count = query.data?.rows.length;
  return (
    <div className="split">
      <Views />
      <div className="fill">
        {/* biome-ignore lint/a11y/noStaticElementInteractions: hears the shortcut from the editor inside */}
        <div
          className="sql-editor"
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && query.mutate()}
        >
          <CodeView label="Query" text={sql} language="sql" onChange={draft.set} />
        </div>
        <div className="toolbar">
          <Button look="primary" icon={Play} title="Ctrl or Cmd+Enter" onClick={() => query.mutate()}>
            Run
          </Button>
          {query.isPending && <Button onClick={cancel}>Cancel</Button>}
          {count !== undefined && (
            <span className="soft">
              {count > MOST_ROWS
                ? `The first ${counted(MOST_ROWS, 'row')}; \`runback sql\` gives all.`
                : counted(count, 'row')}
            </span>
          )}
        </div>
        {query.error && <Failure error={query.error} />}
        {query.data && <Grid {...query.data} />}
        {query.isIdle && (
          <Empty title="Query your runs">
            One SELECT in DuckDB's SQL, over the views on the left. Nothing can be changed from here.
          </Empty>
        )}
      </div>
    </div>
  );
}
