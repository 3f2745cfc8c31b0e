import type { ReactNode } from 'react';
import type { Phase, PhaseSpan } from '../../../shared/contract/logs.ts';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import { formatSeconds } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Empty } from '../../ui/messages.tsx';
import { PagedList } from '../../ui/paged-list.tsx';
import { runHref, setParams, useRoute } from '../../ui/route.ts';
import { Status } from '../../ui/status.tsx';
import { pagesOf } from '../../ui/use-pages.ts';
import { NodeFilter, useNodeFilter } from '../node-filter.tsx';
import { SECTIONS, type Section } from './sections.ts';

interface OutlineProps {
  run: RunDetail;
  spans: PhaseSpan[];
  section: Section | undefined;
  node: string | undefined;
}

function Span({ spans, phases, children }: { spans: PhaseSpan[]; phases: Phase[]; children: ReactNode }) {
  const end = Math.max(...spans.map(({ to }) => to)) || 1;
  const own = spans.filter(({ phase }) => phases.includes(phase));
  const [from, to] = [Math.min(...own.map((span) => span.from)), Math.max(...own.map((span) => span.to))];
  return (
    <>
      <span className="row">{children}</span>
      <span className="numeric soft small">
        {own.length > 0 ? formatSeconds(to - from) : spans.length > 0 && 'not in the log'}
      </span>
      {own.length > 0 && (
        <span className="phase-track">
          <span
            style={{
              left: `min(${(100 * from) / end}%, 100% - 3px)`,
              width: `${(100 * (to - from)) / end}%`,
            }}
          />
        </span>
      )}
    </>
  );
}

/** The run from top to bottom: start, parse, then every node's compile and run, and the finish. */
export function Outline({ run, spans, section, node }: OutlineProps) {
  const { runId } = run;
  const { params } = useRoute();
  const filter = useNodeFilter();
  const link = (target: Section) => ({
    href: runHref(runId, 'phases', { ...params, node: null, section: target }),
    className: `phase-step phase-${target}`,
    'aria-current': section === target ? true : undefined,
  });
  const step = (target: Section) =>
    run.hasLog && (
      <a {...link(target)}>
        <Span spans={spans} phases={[target]}>
          <span className="phase-name">{SECTIONS[target].title}</span>
          {target === 'parse' && <code className="faint">execute = false</code>}
          {run.error?.phase === target && <Status status="error" iconOnly />}
        </Span>
      </a>
    );

  return (
    <nav className="fill phase-outline" aria-label="Phases">
      {step('start')}
      {step('parse')}
      <div className="phase-step phase-run">
        <Span spans={spans} phases={['compile', 'run']}>
          <span className="numeric">
            <span className="phase-name phase-compile">Compile</span> and{' '}
            <span className="phase-name">run</span>
          </span>
          <code className="faint clip">execute = true</code>
        </Span>
      </div>
      {run.hasLog && (
        <a {...link('run')}>
          <span className="row soft">
            {SECTIONS.run.title} {run.error?.phase === 'run' && <Status status="error" iconOnly />}
          </span>
        </a>
      )}
      <div className="toolbar">
        <NodeFilter />
      </div>
      <PagedList
        label="Nodes"
        source={pagesOf(api.runs.nodes, { runId, ...filter })}
        rowHeight={26}
        isSelected={(row) => row.node === node}
        onOpen={(row) => setParams({ node: row.node, section: null })}
        empty={
          <Empty>{filter.search || filter.group ? 'No node matches.' : 'No node was compiled or run.'}</Empty>
        }
      >
        {(row) => (
          <div className="list-row" title={row.node}>
            <Status status={row.status} iconOnly />
            <span className="clip">{row.name}</span>
            <span className="faint small">
              {row.resourceType === 'operation' ? 'hook' : row.resourceType}
            </span>
          </div>
        )}
      </PagedList>
      {step('finish')}
    </nav>
  );
}
