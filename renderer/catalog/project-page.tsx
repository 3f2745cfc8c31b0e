import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Overview } from '../../shared/contract/catalog.ts';
import type { RunDetail } from '../../shared/contract/runs.ts';
import { typeTitle } from '../../shared/resource-types.ts';
import { counted, formatCount } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { LineageView } from '../lineage/lineage-view.tsx';
import { Facts, Loaded } from '../ui/messages.tsx';
import { setParams, useRoute } from '../ui/route.ts';
import { Tabs } from '../ui/tabs.tsx';
import { flipWords, slowdownWords } from './history-words.ts';
import { NodeSection, TypeIcon } from './parts.tsx';

const VIEWS = ['Overview', 'Lineage'] as const;

function Findings({ runId, overview }: { runId: string; overview: Overview }) {
  const { counts, coverage, troubled, slower, flipping, deprecated } = overview;
  const list = { runId, view: 'History' };
  const quiet = [
    troubled.length === 0 && "No node's last status is a failure or a warning.",
    slower.length === 0 && 'No node is known to have got slower.',
    flipping.length === 0 && 'No test is known to flip.',
  ].filter(Boolean);
  return (
    <>
      <ul className="catalog-counts" aria-label="Contents">
        {counts.map(({ resourceType, count }) => (
          <li key={resourceType} className="card row">
            <TypeIcon of={resourceType} />
            <span className="soft clip grow">{typeTitle(resourceType)}</span>
            <strong>{formatCount(count)}</strong>
          </li>
        ))}
      </ul>
      {coverage.models > 0 && (
        <p className="soft">
          Of the project's own {counted(coverage.models, 'model')}: {formatCount(coverage.described)}{' '}
          described, {formatCount(coverage.tested)} tested.
        </p>
      )}
      <NodeSection {...list} title="Last failed or warned" nodes={troubled} note={({ status }) => status} />
      <NodeSection {...list} title="Got slower" nodes={slower} note={(node) => slowdownWords(node)} />
      <NodeSection {...list} title="Tests that flip" nodes={flipping} note={(node) => flipWords(node)} />
      <NodeSection
        runId={runId}
        title="Deprecations"
        nodes={deprecated}
        note={({ date }) => date.slice(0, 10)}
      />
      {quiet.length > 0 && <p className="faint">{quiet.join(' ')}</p>}
    </>
  );
}

function OverviewView({ runId }: { runId: string }) {
  const query = useQuery(
    api.catalog.overview.queryOptions({ input: { runId }, placeholderData: keepPreviousData }),
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <div className="scroll padded catalog-body" tabIndex={0}>
      <Loaded query={query}>{(overview) => <Findings runId={runId} overview={overview} />}</Loaded>
    </div>
  );
}

export function ProjectPage({ run }: { run: RunDetail }) {
  const { view, picked } = useRoute().params;
  const open = view === 'Lineage' ? view : 'Overview';
  return (
    <div className="fill">
      <header className="catalog-title">
        <h2>{run.project ?? 'Unknown project'}</h2>
        <Facts
          facts={{
            Target: run.target,
            Adapter: run.adapter,
            dbt: run.dbtVersion,
            Object: run.objectName ?? undefined,
          }}
        />
      </header>
      <Tabs
        label="Views of this project"
        names={VIEWS}
        value={open}
        onChange={(view) => setParams({ view })}
      />
      {open === 'Lineage' ? (
        <LineageView
          run={run}
          colours="last"
          selected={picked}
          onSelect={(picked) => setParams({ picked })}
        />
      ) : (
        <OverviewView runId={run.runId} />
      )}
    </div>
  );
}
