import { keepPreviousData, usePrefetchQuery, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { LogFilter } from '../../../shared/contract/logs.ts';
import type { NodeDetail, RunDetail } from '../../../shared/contract/runs.ts';
import { shownName } from '../../../shared/node-names.ts';
import { hasFailed } from '../../../shared/statuses.ts';
import { formatCount, formatSeconds } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Facts, Loaded } from '../../ui/messages.tsx';
import { nodeHref, runHref } from '../../ui/route.ts';
import { Status } from '../../ui/status.tsx';
import { NoEvents } from '../log/debug-lines.tsx';
import { EventList } from '../log/event-list.tsx';
import { NodeLinks } from '../node-links.tsx';
import { CodePanes } from './code-panes.tsx';
import { NodePlayer } from './node-player.tsx';
import { Records } from './records.tsx';

interface NodeViewProps {
  run: RunDetail;
  node: string;
  level: LogFilter['level'];
  tools: ReactNode;
}

const links = (runId: string, nodes: string[]) =>
  nodes.length === 0 ? undefined : <NodeLinks runId={runId} nodes={nodes} />;

function NodeLog({ run, node, level, detail }: Omit<NodeViewProps, 'tools'> & { detail: NodeDetail }) {
  const pane = (phase: 'compile' | 'run', about: string, seconds: number | null | undefined) => (
    <section className={`fill phase-${phase}`} aria-label={`${phase} phase`}>
      <div className="pane-head">
        <span className="phase-name">{phase === 'run' ? 'Run' : 'Compile'}</span>
        <span className="faint small clip grow">{about}</span>
        <span className="soft small">{formatSeconds(seconds ?? null)}</span>
      </div>
      <EventList
        key={node}
        label={`Events of the ${phase} phase`}
        filter={{ runId: run.runId, node, phase, level }}
        empty={<NoEvents />}
      />
    </section>
  );
  if (!run.hasDebugLog) {
    return (
      <div className="panes">
        {pane(
          'run',
          'This log has no debug lines, so compiling cannot be told apart.',
          detail.run?.durationSeconds,
        )}
      </div>
    );
  }
  return (
    <div className="panes">
      {pane('compile', 'Jinja becomes SQL', detail.run?.compileSeconds)}
      {pane('run', 'the SQL is sent to the warehouse', detail.run?.runSeconds)}
    </div>
  );
}

export function NodeView({ run, node, level, tools }: NodeViewProps) {
  const { runId } = run;
  // Its pane would ask only once the node is known.
  usePrefetchQuery(api.timeline.statements.queryOptions({ input: { runId, node } }));
  const query = useQuery(
    api.runs.node.queryOptions({ input: { runId, node }, placeholderData: keepPreviousData }),
  );
  return (
    <Loaded query={query}>
      {(detail) => (
        <div className="fill">
          <header className="phase-head">
            <div className="row">
              <h2 className="clip" title={node}>
                {detail.run?.name ?? shownName(node)}
              </h2>
              {detail.run ? (
                <Status status={detail.run.status} />
              ) : (
                <span className="faint">no record in this run</span>
              )}
              <code className="faint clip grow">{detail.path}</code>
              {detail.run?.resourceType === 'snapshot' && (
                <a href={runHref(runId, 'snapshots', { node })}>Replay its rows</a>
              )}
              {detail.path && <a href={nodeHref(runId, node)}>Catalog</a>}
              <NodePlayer runId={runId} node={node} />
            </div>
            <div className="small">
              <Facts
                facts={{
                  Materialized: detail.materialized ?? undefined,
                  Thread: detail.run?.thread ?? undefined,
                  Compile: formatSeconds(detail.run?.compileSeconds ?? null) || undefined,
                  Run: formatSeconds(detail.run?.runSeconds ?? null) || undefined,
                  Rows: detail.run?.rowsAffected == null ? undefined : formatCount(detail.run.rowsAffected),
                  Query: detail.run?.queryId ?? undefined,
                  Reads: links(runId, detail.parents),
                  'Read by': links(
                    runId,
                    detail.children.toSorted(
                      (a, b) => Number(a.startsWith('test.')) - Number(b.startsWith('test.')),
                    ),
                  ),
                }}
              />
            </div>
            {detail.run?.message && hasFailed(detail.run.status) && (
              <pre className="verbatim">{detail.run.message}</pre>
            )}
          </header>
          <CodePanes runId={runId} node={node} detail={detail} />
          {run.hasLog && detail.run && (
            <Records run={run} node={node} tools={tools}>
              <NodeLog run={run} node={node} level={level} detail={detail} />
            </Records>
          )}
        </div>
      )}
    </Loaded>
  );
}
