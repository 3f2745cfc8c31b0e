import { useQuery } from '@tanstack/react-query';
import type { Explanation, Site } from '../../../shared/contract/why.ts';
import { shortId } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Loaded } from '../../ui/messages.tsx';
import { Prose } from '../../ui/prose.tsx';
import { runHref } from '../../ui/route.ts';
import { Badge } from '../../ui/status.tsx';
import { NodeLinks } from '../node-links.tsx';
import { SiteLink } from './site-link.tsx';

export const Inferred = () => (
  <Badge title="Worked out by reading the manifest's Jinja beside the log. dbt does not record it.">
    inferred
  </Badge>
);

export const Borrowed = ({ runId }: { runId: string }) => (
  <p className="faint small">
    This run has no manifest. The code is that of run <a href={runHref(runId)}>{shortId(runId)}</a>, and may
    differ.
  </p>
);

function Answer({ runId, seq, why }: { runId: string; seq: number; why: Explanation }) {
  const sites = (title: string, list: Site[]) =>
    list.length > 0 && (
      <>
        <h4>{title}</h4>
        {list.map((site) => (
          <SiteLink key={`${site.sourceId} ${site.line}`} runId={runId} site={site} />
        ))}
      </>
    );
  return (
    <section className="why" aria-label="Why this printed">
      <div className="row">
        <h3 className="grow">
          <Prose text={why.headline} />
        </h3>
        <Inferred />
      </div>
      {why.reasons.map((reason) => (
        <p key={reason} className="soft">
          <Prose text={reason} />
        </p>
      ))}
      {why.nodes.length > 1 && (
        <p>
          <NodeLinks runId={runId} nodes={why.nodes} />
        </p>
      )}
      {sites(why.path.length > 1 ? 'Called through' : 'Written by', why.path)}
      {sites('Decided by', why.guard ? [why.guard] : [])}
      {sites(why.path.length > 0 ? 'Or by' : 'Perhaps by', why.alternatives)}
      {why.prints.length > 1 && <h4>The same call in this log</h4>}
      {why.prints.length > 1 &&
        why.prints.map((print) => (
          <div key={print.seq} className={`row mono phase-${print.phase}`}>
            <span className="event-phase">{print.phase}</span>
            {print.seq === seq ? (
              <span className="clip grow">{print.message}</span>
            ) : (
              <a className="clip grow" href={runHref(runId, 'log', { seq: print.seq })}>
                {print.message}
              </a>
            )}
          </div>
        ))}
      {why.cause === 'parse-reused' && (
        <a href={runHref(runId, 'phases', { section: 'parse' })}>See what the parse left out</a>
      )}
      {why.borrowedFrom && <Borrowed runId={why.borrowedFrom} />}
    </section>
  );
}

/** Why an event printed; nothing for a line of dbt's own. */
export function WhyView({ runId, seq }: { runId: string; seq: number }) {
  return (
    <Loaded query={useQuery(api.why.explain.queryOptions({ input: { runId, seq } }))}>
      {(why) => why && <Answer runId={runId} seq={seq} why={why} />}
    </Loaded>
  );
}
