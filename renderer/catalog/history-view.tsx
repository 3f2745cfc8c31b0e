import { useMemo, useState } from 'react';
import type { Execution, NodeHistory } from '../../shared/contract/catalog.ts';
import { typeOf } from '../../shared/node-names.ts';
import { counted, formatCount, formatInstant, formatSeconds, shortId } from '../../shared/words.ts';
import { Select } from '../ui/controls.tsx';
import { Empty, Facts } from '../ui/messages.tsx';
import { PagedList } from '../ui/paged-list.tsx';
import { hrefOf, nodeHref, runHref } from '../ui/route.ts';
import { Badge, Status } from '../ui/status.tsx';
import { pagesOfList } from '../ui/use-pages.ts';
import { HistoryChart, type Measure } from './history-chart.tsx';
import { startOf } from './history-words.ts';

const DURATION: Measure = { title: 'Duration', of: ({ seconds }) => seconds, format: formatSeconds };
const ROWS: Measure = { title: 'Rows', of: ({ rows }) => rows, format: formatCount };
const FAILURES: Measure = { title: 'Failing rows', of: ({ failures }) => failures, format: formatCount };
const AGE: Measure = { title: 'Age of data', of: ({ ageSeconds }) => ageSeconds, format: formatSeconds };

const figure = (measure: Measure, execution: Execution) => {
  const value = measure.of(execution);
  return value === null ? '' : measure.format(value);
};

export const logHref = ({ runId, node, hasLog }: Execution): string =>
  runHref(runId, hasLog ? 'log' : 'phases', { node });

function Chosen({ uniqueId, execution }: { uniqueId: string; execution: Execution }) {
  const { runId, node, hasLog, changedSince, nodeEndedAt, loadedAt, message } = execution;
  const links = (
    <span className="row catalog-ways">
      <a href={runHref(runId, 'phases', { node })}>Open in run {shortId(runId)}</a>
      {hasLog ? <a href={logHref(execution)}>Its log</a> : <span className="faint">No log</span>}
      {changedSince && (
        <a href={hrefOf(['compare'], { base: changedSince, run: runId, node: uniqueId })}>What changed</a>
      )}
      {execution.when !== 'this' && (
        <a href={nodeHref(runId, uniqueId, { view: 'History' })}>Catalog as of then</a>
      )}
    </span>
  );
  return (
    <section className="catalog-chosen" aria-label="Selected run">
      <div className="row wrap">
        <div className="grow">
          <Facts
            facts={{
              Ended: nodeEndedAt ? formatInstant(nodeEndedAt) : undefined,
              'Last load': loadedAt ? formatInstant(loadedAt) : undefined,
            }}
          />
        </div>
        {links}
      </div>
      {message && (
        <code className="clip" title={message}>
          {message}
        </code>
      )}
    </section>
  );
}

interface HistoryViewProps {
  uniqueId: string;
  history: NodeHistory;
  /** Changes when the history does. */
  version: number;
}

export function HistoryView({ uniqueId, history, version }: HistoryViewProps) {
  const executions: Execution[] = useMemo(() => JSON.parse(history.executions), [history]);
  const [title, setTitle] = useState(typeOf(uniqueId) === 'source' ? AGE.title : DURATION.title);
  const [runId, setRunId] = useState<string>();
  if (executions.length === 0)
    return <Empty title="No history">No run of this project and target has a result for this node.</Empty>;

  const [amount = ROWS] = [AGE, FAILURES].filter(({ of }) => executions.some((own) => of(own) !== null));
  const measures = [DURATION, amount].filter(({ of }) => executions.some((own) => of(own) !== null));
  const measure = measures.find((own) => own.title === title) ?? DURATION;
  const placeOf = (id: string | undefined) => executions.findIndex((own) => own.runId === id);
  const selected =
    [placeOf(runId), placeOf(history.last?.runId)].find((at) => at !== -1) ?? executions.length - 1;
  const chosen = executions[selected] as Execution;
  const later = executions.filter(({ when }) => when === 'after').length;
  return (
    <div className="fill catalog-history">
      <div className="toolbar">
        {measures.length > 1 && (
          <Select
            label="Chart"
            value={measure.title}
            options={measures.map(({ title }) => [title, title])}
            onChange={setTitle}
          />
        )}
        <span className="soft clip">
          {counted(executions.length, 'result')}
          {later > 0 && `, ${formatCount(later)} of them later than this run and drawn pale`}.
          {executions.some(({ changedSince }) => changedSince) && ' A dashed line marks a change of code.'}
        </span>
      </div>
      <HistoryChart
        executions={executions}
        measure={measure}
        selected={selected}
        onSelect={(at) => setRunId(executions[at]?.runId)}
      />
      <div className="list-head" aria-hidden>
        <span>Started</span>
        <span>Command</span>
        <span>Status</span>
        <span className="numeric">Duration</span>
        <span className="numeric">{amount.title}</span>
        <span>Message</span>
      </div>
      <PagedList
        label="History"
        source={pagesOfList(['history', uniqueId, version], executions.toReversed())}
        rowHeight={28}
        isSelected={(execution) => execution.runId === chosen.runId}
        scrollTo={executions.length - 1 - selected}
        onOpen={(execution) => setRunId(execution.runId)}
        empty={null}
      >
        {(execution) => (
          <div className={`list-row ${execution.when === 'after' ? 'soft' : ''}`}>
            <span className="clip catalog-time">{startOf(execution)}</span>
            <span className="clip">{execution.command}</span>
            <Status status={execution.status} />
            <span className="numeric">{figure(DURATION, execution)}</span>
            <span className="numeric">{figure(amount, execution)}</span>
            <span className="row">
              {execution.when === 'after' && <Badge>later</Badge>}
              {execution.changedSince && <Badge tone="accent">new code</Badge>}
              <span className="clip soft">{execution.message}</span>
            </span>
          </div>
        )}
      </PagedList>
      <Chosen uniqueId={uniqueId} execution={chosen} />
    </div>
  );
}
