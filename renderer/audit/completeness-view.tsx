import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { listNamed, RUN_LISTS } from '../../shared/audit/lists.ts';
import { matchWords } from '../../shared/audit/words.ts';
import type { AuditRun, Completeness, Execution, Finding } from '../../shared/contract/audit.ts';
import { counted, formatCount } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { pickAndOpen } from '../frame/imports.ts';
import { commandTitle } from '../runs/command-title.ts';
import { Button } from '../ui/controls.tsx';
import { Callout, Loaded } from '../ui/messages.tsx';
import { hrefOf, setParams, useRoute } from '../ui/route.ts';
import { Status } from '../ui/status.tsx';
import { useAudit } from './audit.ts';
import { Calendar } from './calendar.tsx';
import { FindingChips, FindingDetail, FindingList, findingsShown } from './findings.tsx';
import { ItemList, Panes, useSelected } from './item-list.tsx';
import { Chip, Details, queryLink, RunLinks } from './parts.tsx';
import { REVIEW_COLUMN, Remarks } from './remarks.tsx';

const commandOf = (run: AuditRun | Execution) => `${run.command ?? '?'} ${run.arguments ?? ''}`;

function RunDetail({ run, hasHistory }: { run: AuditRun; hasHistory: boolean }) {
  const { time } = useAudit();
  return (
    <>
      <h2>{commandTitle(run.command)}</h2>
      <Details
        details={{
          Run: <RunLinks runId={run.runId} />,
          Started: `${time(run.startedAt)}${run.datedByHistory ? ", by Snowflake's history" : ''}`,
          Status: <Status status={run.status} />,
          Results: `${formatCount(run.results)}, of which ${formatCount(run.failed)} failed`,
          Arguments: run.arguments === '' ? undefined : run.arguments,
          Target: run.target,
          User: run.user,
          Query: queryLink(run.queryId),
          History: matchWords(run, hasHistory),
        }}
      />
      <Remarks subject={run} />
    </>
  );
}

function ExecutionDetail({ execution }: { execution: Execution }) {
  const { time } = useAudit();
  const { queryId, runId, startedAt, user, state } = execution;
  return (
    <>
      <h2>In Snowflake's history</h2>
      <Details
        details={{
          Query: queryLink(queryId),
          Started: time(startedAt),
          Command: commandOf(execution),
          User: user,
          State: state,
          Run: runId ? <RunLinks runId={runId} /> : 'not archived',
        }}
      />
    </>
  );
}

function Reconciled({ runs, history, objects, isOffSnowflake }: Completeness) {
  const { time, href, project } = useAudit();
  if (!history && objects.length > 0 && project.objectName === null) {
    return (
      <Callout tone="warn">
        Not reconciled: nothing says which part of Snowflake's history is this project's.{' '}
        <a className="audit-link" href={href('completeness', { rules: 'other' })}>
          Choose it
        </a>
        .
      </Callout>
    );
  }
  if (!history && isOffSnowflake) {
    return (
      <Callout tone="warn">
        Not reconciled: Runback reads only Snowflake's record of executions, and this project runs elsewhere.
        Hold these runs against your scheduler's record.
      </Callout>
    );
  }
  if (!history) {
    return (
      <Callout tone="warn">
        <div className="row">
          <span className="grow">
            Not reconciled: the library has no execution history of this project. Ask for an export of the
            view SNOWFLAKE.ACCOUNT_USAGE.DBT_PROJECT_EXECUTION_HISTORY, or{' '}
            <a className="audit-link" href={hrefOf(['snowflake'])}>
              pull it
            </a>
            .
          </span>
          <Button onClick={() => pickAndOpen()}>Import an export</Button>
        </div>
      </Callout>
    );
  }
  const lacking = history.executions.filter(({ runId, day }) => day && !runId).length;
  const inferred = runs.filter(({ match }) => match === 'time').length;
  const matched = runs.filter(({ match }) => match).length;
  const figure = (text: string, show: string) => (
    <a className="audit-link" href={href('completeness', { show })}>
      {text}
    </a>
  );
  return (
    <p>
      {figure(counted(matched, 'run'), 'matched')} in both the library and Snowflake's history
      {inferred > 0 && ` (${formatCount(inferred)} inferred from their times)`},{' '}
      {figure(`${formatCount(runs.length - matched)} in the library only`, 'not-in-history')},{' '}
      {figure(`${formatCount(lacking)} in the history only`, 'not-archived')}.{' '}
      <span className="soft">
        The history of {history.objects.join(', ')}
        {history.objectIsInferred && ' (inferred to be this project)'} reaches from {time(history.firstRow)}{' '}
        to {time(history.lastRow)}.
      </span>
    </p>
  );
}

function Listing(completeness: Completeness) {
  const { time, scope } = useAudit();
  const { params } = useRoute();
  const ofDay = <Item extends { day: string | null }>(items: Item[]) =>
    items.filter(({ day }) => !params.day || day === params.day);
  const runs = ofDay([...completeness.runs, ...completeness.undated]);
  const executions = ofDay(completeness.history?.executions ?? []).map((execution) => ({
    ...execution,
    id: execution.queryId,
  }));
  const findings = ofDay(completeness.findings);
  const asksForRun = params.item ? !params.item.includes(':') : findings.length === 0;
  const show = params.show ?? (asksForRun ? 'runs' : 'exceptions');
  const shown = findingsShown(findings, show);
  const narrowed = listNamed<AuditRun>(RUN_LISTS, show);
  const leftOut = ofDay(completeness.leftOut);
  const shownRuns: (AuditRun & { reason?: string })[] | undefined =
    show === 'runs' ? runs : show === 'left-out' ? leftOut : narrowed && runs.filter(narrowed[1]);
  const selected = useSelected<AuditRun | Finding | (typeof executions)[number]>(
    shownRuns ?? (show === 'history' ? executions : shown),
  );
  const hasHistory = completeness.history !== null;
  const started = `Started (${scope.timeZone})`;
  const aside = !selected ? null : 'kind' in selected ? (
    <FindingDetail finding={selected} />
  ) : 'match' in selected ? (
    <RunDetail run={selected} hasHistory={hasHistory} />
  ) : (
    <ExecutionDetail execution={selected} />
  );
  return (
    <Panes aside={aside}>
      <div className="stack audit-top">
        <Reconciled {...completeness} />
        <Calendar days={completeness.days} />
      </div>
      <div className="toolbar wrap audit-chips">
        {params.day && (
          <Button icon={X} title="Show the whole period" onClick={() => setParams({ day: null })}>
            {params.day}
          </Button>
        )}
        <Chip show="runs" current={show} count={runs.length}>
          {runs.some(({ day }) => !day) ? 'Runs, with the undated' : 'Runs'}
        </Chip>
        {narrowed && (
          <Chip show={show} current={show} count={shownRuns?.length ?? 0}>
            {narrowed[0]}
          </Chip>
        )}
        {hasHistory && (
          <Chip show="history" current={show} count={executions.length}>
            History
          </Chip>
        )}
        {leftOut.length > 0 && (
          <Chip show="left-out" current={show} count={leftOut.length}>
            Left out
          </Chip>
        )}
        <Chip show="exceptions" current={show} count={findings.length}>
          Exceptions
        </Chip>
        <FindingChips findings={findings} current={show} />
      </div>
      {shownRuns ? (
        <ItemList
          label="Runs"
          items={shownRuns}
          empty="The library has no such run of this project and target."
          columns={[
            [started, '150px', (run) => time(run.startedAt)],
            ['Status', '80px', (run) => <Status status={run.status} />],
            ['Command', 'minmax(0, 1fr)', commandOf],
            ['User', '120px', (run) => run.user],
            [
              show === 'left-out' ? 'Why' : 'In the history',
              '110px',
              (run) => run.reason ?? matchWords(run, hasHistory),
            ],
            REVIEW_COLUMN,
          ]}
        />
      ) : show === 'history' ? (
        <ItemList
          label="History"
          items={executions}
          empty="Snowflake's history lists no execution then."
          columns={[
            [started, '150px', (row) => time(row.startedAt)],
            ['State', '130px', (row) => row.state],
            ['Command', 'minmax(0, 1fr)', commandOf],
            ['User', '120px', (row) => row.user],
            ['Archived', '60px', (row) => (row.runId ? 'yes' : <strong>no</strong>)],
          ]}
        />
      ) : (
        <FindingList findings={shown} />
      )}
    </Panes>
  );
}

export function CompletenessView() {
  const query = useQuery(api.audit.completeness.queryOptions(useAudit().scoped));
  return <Loaded query={query}>{(completeness) => <Listing {...completeness} />}</Loaded>;
}
