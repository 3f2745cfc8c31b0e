import { useQuery } from '@tanstack/react-query';
import type { NodeGroup, RunDetail, RunNode } from '../../../shared/contract/runs.ts';
import { counted } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Loaded } from '../../ui/messages.tsx';
import { runHref } from '../../ui/route.ts';
import { Status } from '../../ui/status.tsx';

const MOST_SHOWN = 30;

export function FatalError({ runId, error }: { runId: string; error: NonNullable<RunDetail['error']> }) {
  const section = error.phase === 'compile' ? 'run' : error.phase;
  return (
    <article className="card stack finding tone-bad" aria-label="What stopped dbt">
      <div className="row">
        <Status status="error" iconOnly />
        <h3 className="grow">
          dbt stopped in the <span className={`phase-name phase-${error.phase}`}>{error.phase}</span> phase
        </h3>
        <a href={runHref(runId, 'phases', { section })}>Show in Phases</a>
      </div>
      <pre className="verbatim">{error.message}</pre>
    </article>
  );
}

function Finding({ runId, node, group }: { runId: string; node: RunNode; group: NodeGroup }) {
  const message =
    node.message ?? (node.failures ? `${counted(node.failures, 'row')} failed the test.` : null);
  return (
    <article
      className={`card stack finding tone-${group === 'failed' ? 'bad' : 'warn'}`}
      aria-label={node.name}
    >
      <div className="row">
        <Status status={node.status} />
        <span className="faint">{node.resourceType}</span>
        <h3 className="clip grow" title={node.node}>
          <a href={runHref(runId, 'phases', { node: node.node })}>{node.name}</a>
        </h3>
        {node.lastPhase && (
          <span className="soft numeric">
            in <span className={`phase-name phase-${node.lastPhase}`}>{node.lastPhase}</span>
          </span>
        )}
      </div>
      {message && <pre className="verbatim">{message}</pre>}
      {node.queryId && (
        <p className="soft small">
          Warehouse query <code>{node.queryId}</code>
        </p>
      )}
    </article>
  );
}

/** The nodes of one group, each with dbt's own message. */
export function Findings({ runId, group, title }: { runId: string; group: NodeGroup; title?: string }) {
  return (
    <Loaded query={useQuery(api.runs.nodes.queryOptions({ input: { runId, group, limit: MOST_SHOWN } }))}>
      {({ rows, total }) => (
        <>
          {title && total > 0 && <h3>{title}</h3>}
          {rows.map((node) => (
            <Finding key={node.node} runId={runId} node={node} group={group} />
          ))}
          {total > rows.length && (
            <p className="soft">{total - rows.length} more are in the list of nodes.</p>
          )}
        </>
      )}
    </Loaded>
  );
}
