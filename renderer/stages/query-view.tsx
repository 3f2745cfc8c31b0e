import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { StageQuery } from '../../shared/contract/stages.ts';
import { api } from '../engine/client.ts';
import FilesTab from '../run/files/files-tab.tsx';
import { commandTitle } from '../runs/command-title.ts';
import { Loaded } from '../ui/messages.tsx';
import { runHref, setParams, useRoute } from '../ui/route.ts';
import { Badge, Status } from '../ui/status.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { EventLines, EventSpans } from './event-lists.tsx';
import { QueryOverview } from './query-overview.tsx';

const PARTS = ['Overview', 'Files', 'Event log', 'Spans'] as const;

function Files({ runId }: { runId: string }) {
  const run = useQuery(api.runs.get.queryOptions({ input: { runId } }));
  return (
    <div className="fill stages-files">
      <Loaded query={run}>{(run) => <FilesTab run={run} />}</Loaded>
    </div>
  );
}

function Head({ query: { command, status, deploy, runId } }: { query: StageQuery }) {
  return (
    <header className="row stages-head">
      <h2>{commandTitle(command)}</h2>
      <Status status={status} />
      {deploy && <Badge tone="accent">deploy</Badge>}
      <span className="grow" />
      {runId && (
        <a className="button" href={runHref(runId)}>
          Open the run
        </a>
      )}
    </header>
  );
}

/** One query's history row, files and events. On its run's own screen, the heading and the files are there already. */
export function QueryView({ id, inRun = false }: { id: string; inRun?: boolean }) {
  const { part } = useRoute().params;
  const query = useQuery(api.stages.query.queryOptions({ input: { id }, placeholderData: keepPreviousData }));
  return (
    <Loaded query={query}>
      {(query) => {
        const parts = PARTS.filter((name) => name !== 'Files' || (query.runId && !inRun));
        const shown = parts.find((name) => name === part) ?? 'Overview';
        return (
          <section className="fill" aria-label="Query">
            {!inRun && <Head query={query} />}
            <Tabs
              label="Parts of this query"
              names={parts}
              value={shown}
              onChange={(part) => setParams({ part, search: null })}
            />
            {shown === 'Overview' && <QueryOverview key={query.id} query={query} />}
            {shown === 'Files' && query.runId && <Files runId={query.runId} />}
            {shown === 'Event log' && <EventLines query={query} />}
            {shown === 'Spans' && <EventSpans query={query} />}
          </section>
        );
      }}
    </Loaded>
  );
}
