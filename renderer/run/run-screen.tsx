import { commandTitle } from '../runs/command-title.ts';
import './run.css';
import { useQuery } from '@tanstack/react-query';
import { type ComponentType, useEffect } from 'react';
import type { RunDetail } from '../../shared/contract/runs.ts';
import { formatSeconds, formatStart } from '../../shared/words.ts';
import { api, queryClient } from '../engine/client.ts';
import { readSummary } from '../runs/read-summary.ts';
import { Facts, Loaded } from '../ui/messages.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { hrefOf, type RunTab, runHref, useRoute } from '../ui/route.ts';
import { Badge, Status } from '../ui/status.tsx';
import { LogTab } from './log/log-tab.tsx';
import { PlayerBar } from './player/player-bar.tsx';
import { useReadAhead } from './read-ahead.ts';
import { SummaryTab } from './summary/summary-tab.tsx';

const TABS: { tab: RunTab; title: string; View: ComponentType<{ run: RunDetail }>; hasPlayer?: true }[] = [
  { tab: 'summary', title: 'Summary', View: SummaryTab },
  {
    tab: 'phases',
    title: 'Phases',
    View: onDemand(() => import('./phases/phases-tab.tsx')),
    hasPlayer: true,
  },
  {
    tab: 'timeline',
    title: 'Timeline',
    View: onDemand(() => import('./timeline/timeline-tab.tsx')),
    hasPlayer: true,
  },
  { tab: 'lineage', title: 'Lineage', View: onDemand(() => import('../lineage/lineage-tab.tsx')) },
  {
    tab: 'snapshots',
    title: 'Snapshots',
    View: onDemand(() => import('../run-snapshots/snapshots-tab.tsx')),
  },
  { tab: 'snowflake', title: 'Snowflake', View: onDemand(() => import('../stages/run-tab.tsx')) },
  { tab: 'log', title: 'Log', View: LogTab, hasPlayer: true },
  { tab: 'files', title: 'Files', View: onDemand(() => import('./files/files-tab.tsx')) },
];

function Header({ run }: { run: RunDetail }) {
  return (
    <header className="run-head">
      <div className="row">
        <h1>{commandTitle(run.command)}</h1>
        <Status status={run.status} />
        {run.deploy && <Badge>deploy</Badge>}
        {run.conflicting && <Badge tone="warn">files conflict</Badge>}
        {run.sample && <Badge tone="accent">Sample: DuckDB ran this, not Snowflake</Badge>}
      </div>
      <Facts
        facts={{
          Project: run.project && <a href={hrefOf(['runs'], { projectId: run.projectId })}>{run.project}</a>,
          Target: run.target,
          User: run.userName ?? undefined,
          Adapter: run.adapter,
          dbt: run.dbtVersion,
          Started: formatStart(run),
          Took: formatSeconds(run.durationS) || null,
        }}
      />
    </header>
  );
}

function Run({ run, tab }: { run: RunDetail; tab: string | undefined }) {
  const { node } = useRoute().params;
  const open = TABS.find((candidate) => candidate.tab === tab) ?? TABS[0];
  useReadAhead(run, node);
  return (
    <>
      <Header run={run} />
      <div className="run-tabs">
        <nav className="tabs" aria-label="Views of this run">
          {TABS.filter(({ tab }) => tab !== 'snowflake' || run.queryId).map(({ tab, title }) => (
            // The selected node goes along from tab to tab.
            <a
              key={tab}
              href={runHref(run.runId, tab, { node })}
              aria-current={tab === open?.tab ? 'page' : undefined}
            >
              {title}
            </a>
          ))}
        </nav>
        <a href={hrefOf(['compare'], { run: run.runId })}>Compare with an earlier run</a>
      </div>
      {open && <open.View run={run} />}
      {open?.hasPlayer && <PlayerBar run={run} />}
    </>
  );
}

export default function RunScreen({ runId, tab }: { runId: string; tab: string | undefined }) {
  useEffect(() => {
    if (tab && tab !== 'summary') return;
    const left = new AbortController();
    readSummary(runId, (query) => {
      left.signal.throwIfAborted();
      return queryClient.fetchQuery(query);
    });
    return () => left.abort();
  }, [runId, tab]);
  return (
    <Loaded query={useQuery(api.runs.get.queryOptions({ input: { runId } }))}>
      {(run) => <Run run={run} tab={tab} />}
    </Loaded>
  );
}
