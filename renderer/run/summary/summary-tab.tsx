import './summary.css';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import { counted, formatCount, formatInstant } from '../../../shared/words.ts';
import { Callout, Facts } from '../../ui/messages.tsx';
import { runHref } from '../../ui/route.ts';
import { Status } from '../../ui/status.tsx';
import { FatalError, Findings } from './findings.tsx';
import { Results } from './results.tsx';

function verdictOf({ status, error, failed, skipped, warned, results, hasLog, command }: RunDetail): string {
  const skips = skipped > 0 ? `, and ${formatCount(skipped)} ${skipped === 1 ? 'was' : 'were'} skipped` : '';
  if (failed > 0) return `${counted(failed, 'node')} failed${skips}`;
  if (status === 'error') return error ? 'dbt stopped with an error' : 'dbt reported a failure';
  if (status === 'unknown')
    return hasLog ? 'The log does not say how this run ended' : 'No file says how this run ended';
  if (results === 0) return 'The command succeeded';
  // These commands call a test a success though it never ran.
  if (command === 'compile' || command === 'docs generate')
    return `${counted(results, 'node')} compiled; none was run`;
  return warned > 0 ? `Nothing failed, but ${counted(warned, 'node')} warned` : 'Nothing failed';
}

export function SummaryTab({ run }: { run: RunDetail }) {
  const { runId } = run;
  const code = (text: string | null) => (text ? <code>{text}</code> : undefined);
  return (
    <div className="summary">
      <div className="scroll padded stack">
        {run.laterFailure && (
          <Callout tone="warn">
            The same archive holds a later run that{' '}
            {run.laterFailure.status === 'error' ? 'failed' : 'did not finish'} before it wrote artifacts:{' '}
            <a href={runHref(run.laterFailure.runId)}>open dbt {run.laterFailure.command}</a>.
          </Callout>
        )}
        <h2>{verdictOf(run)}</h2>
        {run.statusCounts.length > 0 && (
          <ul className="row wrap status-counts">
            {run.statusCounts.map(({ status, count }) => (
              <li key={status} className="row">
                <Status status={status} /> {formatCount(count)}
              </li>
            ))}
          </ul>
        )}
        {run.error && <FatalError runId={runId} error={run.error} />}
        {run.failed > 0 && <Findings runId={runId} group="failed" />}
        {run.status === 'error' && !run.error && run.failed === 0 && (
          <p>
            No node failed. <a href={runHref(runId, 'log', { level: 'info' })}>The log</a> has dbt's messages.
          </p>
        )}
        {run.status === 'unknown' && run.hasLog && (
          <Findings runId={runId} group="unfinished" title="Started and never finished" />
        )}
        {run.warned > 0 && <Findings runId={runId} group="warned" />}
        {run.notices.map(({ tone, text }) => (
          <Callout key={text} tone={tone === 'warning' ? 'warn' : 'plain'}>
            {text}
          </Callout>
        ))}
        <section className="card run-identity" aria-label="About this run">
          <Facts
            facts={{
              'Command line': code(run.commandLine),
              'Run id': code(runId),
              'Query id': code(run.queryId),
              'Snowflake object': code(run.objectName),
              Ended: run.endedAt && formatInstant(run.endedAt),
            }}
          />
        </section>
      </div>
      <Results run={run} />
    </div>
  );
}
