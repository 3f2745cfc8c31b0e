import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { CatalogNode, Execution, NodeHistory } from '../../shared/contract/catalog.ts';
import type { RunDetail } from '../../shared/contract/runs.ts';
import { COMPILED, isTest, typeWord } from '../../shared/resource-types.ts';
import { formatInstant, formatSeconds } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { LineageView } from '../lineage/lineage-view.tsx';
import { Callout, Empty, Facts, Loaded } from '../ui/messages.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { hrefOf, runHref, setParams, useRoute } from '../ui/route.ts';
import { Badge, Status } from '../ui/status.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { ColumnsView } from './columns-view.tsx';
import { DetailsView } from './details-view.tsx';
import { HistoryView, logHref } from './history-view.tsx';
import { flipWords, slowdownWords, startOf } from './history-words.ts';
import { isBlank } from './value.tsx';

const CodePanes = onDemand(() => import('./code-panes.tsx'));

const WITH_COLUMNS = ['model', 'seed', 'snapshot', 'source'];
const WITH_CODE = ['model', 'snapshot', 'test', 'analysis', 'operation', 'function', 'macro'];

function viewsOf({ resourceType: type, columns, enabled }: CatalogNode) {
  const views = {
    Details: true,
    Columns: WITH_COLUMNS.includes(type) || columns.length > 0,
    Code: WITH_CODE.includes(type),
    History: type !== 'macro',
    Lineage: enabled && type !== 'macro' && type !== 'operation',
  };
  return Object.keys(views).filter((name) => views[name as keyof typeof views]);
}

const linkTo = (execution: Execution | null) =>
  execution && execution.status !== COMPILED ? (
    <a href={logHref(execution)}>{startOf(execution)}</a>
  ) : (
    'none archived'
  );

function Standing({ uniqueId, history }: { uniqueId: string; history: NodeHistory }) {
  const { last, lastSuccess, slowdown, flips } = history;
  const age = last?.loadedAt && `${formatInstant(last.loadedAt)}, then ${formatSeconds(last.ageSeconds)} old`;
  return (
    <>
      <Facts
        facts={{
          'Last status': <Status status={last?.status ?? null} />,
          'Last run': last ? linkTo(last) : undefined,
          'Last success': last ? linkTo(lastSuccess) : undefined,
          'Last load': age || undefined,
        }}
      />
      {last?.status === COMPILED && isTest(uniqueId) && (
        <Callout>This test was only compiled. It did not run, so it has not passed.</Callout>
      )}
      {slowdown && <Callout tone="warn">It got slower: {slowdownWords(slowdown)}.</Callout>}
      {flips && <Callout tone="warn">This test flips: it {flipWords(flips)}.</Callout>}
    </>
  );
}

function Ways({ runId, node }: { runId: string; node: CatalogNode }) {
  const { uniqueId, resourceType: type, language, facts, enabled } = node;
  const lab = (name: string) => hrefOf(['learn', name], { run: runId, node: uniqueId });
  if (!enabled) return null;
  return (
    <span className="row catalog-ways">
      {type === 'model' && language !== 'python' && <a href={lab('jinja')}>Open in the Jinja lab</a>}
      {type === 'source' && !isBlank(facts.external) && (
        <a href={lab('external')}>Open in the external table lab</a>
      )}
      {type === 'snapshot' && <a href={runHref(runId, 'snapshots', { node: uniqueId })}>How it snapshots</a>}
    </span>
  );
}

interface NodePageProps {
  run: RunDetail;
  uniqueId: string;
  /** `run` is still the one that was open before. */
  isStale: boolean;
}

export function NodePage({ run, uniqueId, isStale }: NodePageProps) {
  const { runId } = run;
  const { view, column, picked = uniqueId } = useRoute().params;
  const options = { input: { runId, uniqueId }, placeholderData: keepPreviousData };
  const query = useQuery(api.catalog.node.queryOptions(options));
  const history = useQuery(api.catalog.history.queryOptions(options));
  // Its pane would ask only once the node is known.
  useQuery(
    api.catalog.compiled.queryOptions({
      input: options.input,
      enabled: view === 'Code',
      notifyOnChangeProps: [],
    }),
  );

  function page(node: CatalogNode) {
    const views = viewsOf(node);
    const open = views.find((name) => name === (view ?? (column && 'Columns'))) ?? 'Details';
    return (
      <>
        <header className="catalog-title">
          <div className="row">
            <h2 className="clip" title={node.name}>
              {node.name}
            </h2>
            <Badge>{typeWord(node.resourceType)}</Badge>
            {!node.enabled && <Badge tone="warn">disabled</Badge>}
            {'deprecation_date' in node.facts && (
              <Badge tone="warn">deprecation {String(node.facts.deprecation_date).slice(0, 10)}</Badge>
            )}
            <span className="grow" />
            <Ways runId={runId} node={node} />
          </div>
          {views.includes('History') && (
            <div className="catalog-standing">
              {history.data && <Standing uniqueId={uniqueId} history={history.data} />}
            </div>
          )}
        </header>
        <Tabs
          label="Views of this node"
          names={views}
          value={open}
          onChange={(view) => setParams({ view })}
        />
        {open === 'Details' && <DetailsView runId={runId} node={node} />}
        {open === 'Columns' && <ColumnsView runId={runId} node={node} />}
        {open === 'Code' && <CodePanes runId={runId} node={node} />}
        {open === 'History' && (
          <Loaded query={history}>
            {(own) => <HistoryView uniqueId={uniqueId} history={own} version={history.dataUpdatedAt} />}
          </Loaded>
        )}
        {open === 'Lineage' && (
          <LineageView
            run={run}
            colours="last"
            subject={uniqueId}
            selected={picked}
            onSelect={(id) => setParams({ picked: id ?? 'none' })}
          />
        )}
      </>
    );
  }

  const absent = !isStale && !query.isPlaceholderData && (
    <Empty title="Not in this run's manifest">
      <p>
        As of this run the project has no <code>{uniqueId}</code>. Choose another run above, or search for it.
      </p>
    </Empty>
  );
  return (
    <article className="fill">
      <Loaded query={query}>{(node) => (node ? page(node) : absent)}</Loaded>
    </article>
  );
}
