import type { ReactNode } from 'react';
import type { Execution, StageQuery } from '../../shared/contract/stages.ts';
import { daysUntilDeleted, RETENTION_DAYS } from '../../shared/snowflake-sql.ts';
import { counted, formatInstant } from '../../shared/words.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Callout } from '../ui/messages.tsx';
import { hrefOf } from '../ui/route.ts';
import { TakeOut } from './take-out.tsx';

/** An undefined value is left out, and a null one is said to be missing. */
function Rows({ rows, missing }: { rows: Record<string, ReactNode>; missing: string }) {
  const shown = Object.entries(rows).filter(([, value]) => value !== undefined);
  return (
    <dl className="stages-rows">
      {shown.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd className={value === null ? 'faint' : 'row'}>{value ?? missing}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What lies in the folder shown above it is shortened. */
const copyable = (name: string, text: string | null | undefined, folder = '') =>
  text ? (
    <>
      <code>{folder && text.startsWith(folder) ? `…/${text.slice(folder.length)}` : text}</code>
      <CopyButton title={`Copy the ${name}`} text={text} />
    </>
  ) : null;

function History({ execution: row }: { execution: Execution }) {
  const asWritten = row.startAsWritten && `${row.startAsWritten}, as written; the instant is unknown`;
  const mayBeCreator = row.source !== 'account_usage' && row.userName;
  return (
    <>
      {row.conflicting && (
        <Callout tone="warn">
          Two exports disagree on this query's object, command, state or start. Both are kept.
        </Callout>
      )}
      <Rows
        missing="unknown"
        rows={{
          State: row.state,
          Started: row.startedAt ? formatInstant(row.startedAt) : asWritten,
          Ended: row.endedAt && formatInstant(row.endedAt),
          User: mayBeCreator
            ? `${row.userName} (outside ACCOUNT_USAGE this may be the object's creator)`
            : row.userName,
          Arguments: row.args ? <code>{row.args}</code> : undefined,
          Warehouse: row.warehouse,
          dbt: row.dbtVersion,
          'Error code': row.errorCode ?? undefined,
          From: row.origin,
        }}
      />
    </>
  );
}

function NoFiles({ query: { id, objectName, startedAt, execution } }: { query: StageQuery }) {
  const writtenAt = execution?.endedAt ?? startedAt;
  return (
    <Callout>
      The library has none of this query's files.{' '}
      {writtenAt && daysUntilDeleted(writtenAt) <= 0 ? (
        `Snowflake deletes them after ${RETENTION_DAYS} days, so only a copy can be imported now.`
      ) : (
        <>
          Snowflake deletes them after {RETENTION_DAYS} days:{' '}
          <a href={hrefOf(['snowflake'], { project: objectName })}>download them</a>, or get them{' '}
          <a href={hrefOf(['snowflake', 'by-hand'], { project: objectName, query: id })}>by hand</a>.
        </>
      )}
    </Callout>
  );
}

export function QueryOverview({ query }: { query: StageQuery }) {
  const { runId, execution, eventLines, eventSpans } = query;
  const folder = query.artifacts?.location;
  const events = `${counted(eventLines, 'log line')}, ${counted(eventSpans, 'span')}`;
  return (
    <div className="scroll padded stack stages-overview">
      {query.deploy && (
        <Callout tone="accent">
          Snowflake ran this by itself when the project was deployed. It marks a change to the project, so
          lookups and reconciliation leave it out.
        </Callout>
      )}
      {!runId && <NoFiles query={query} />}
      {execution?.errorMessage && (
        <Callout tone="bad">
          <pre className="stages-error">{execution.errorMessage}</pre>
        </Callout>
      )}
      <Rows
        missing="unknown"
        rows={{
          'Query id': copyable('query id', query.queryId),
          Object: query.objectName,
          User: query.userName && query.userName !== execution?.userName ? query.userName : undefined,
          'Event table': eventLines + eventSpans > 0 ? events : undefined,
        }}
      />
      {runId && (
        <>
          <h3>Files</h3>
          <Rows
            missing="not in the library"
            rows={{
              Artifacts: copyable('location of the artifacts', folder),
              Archive: copyable('location of the archive', query.archive?.location, folder),
              Log: copyable('location of the log', query.log?.location, folder),
            }}
          />
          {query.notes.length > 0 && <Callout tone="warn">{query.notes.join('\n')}</Callout>}
          <TakeOut query={query} />
        </>
      )}
      <h3>Execution history</h3>
      {execution ? (
        <History execution={execution} />
      ) : (
        <p className="soft">
          {query.queryId
            ? 'No row of this query. Pull the project, or drop an export of DBT_PROJECT_EXECUTION_HISTORY.'
            : 'A row joins its run by query id. Import this run in its query_id_ folder to give it one.'}
        </p>
      )}
    </div>
  );
}
