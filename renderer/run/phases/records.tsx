import type { ReactNode } from 'react';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import { Button } from '../../ui/controls.tsx';
import { createStore, useStore } from '../../ui/store.ts';
import { Statements } from './statements.tsx';

const RECORDS = ['Statements', 'Log lines'] as const;

const chosen = createStore<(typeof RECORDS)[number]>('Statements');

interface RecordsProps {
  run: RunDetail;
  node: string | null;
  /** For the log lines. */
  tools?: ReactNode;
  children: ReactNode;
}

/** What the log has on a node, or on none: the SQL that was sent, or every line. */
export function Records({ run, node, tools, children }: RecordsProps) {
  const record = useStore(chosen);
  return (
    <div className="fill">
      <div className="pane-head">
        {RECORDS.map((name) => (
          <Button key={name} look="quiet" aria-pressed={name === record} onClick={() => chosen.set(name)}>
            {name}
          </Button>
        ))}
        <span className="grow" />
        {record === 'Log lines' && tools}
      </div>
      {record === 'Statements' ? <Statements key={node} run={run} node={node} /> : children}
    </div>
  );
}
