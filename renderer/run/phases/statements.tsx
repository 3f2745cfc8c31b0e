import { useQuery } from '@tanstack/react-query';
import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import type { TimedStatement } from '../../../shared/contract/timeline.ts';
import { formatSeconds } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Button } from '../../ui/controls.tsx';
import { Empty, Facts, Loaded } from '../../ui/messages.tsx';
import { zonedTimeOf } from '../log/clock-text.ts';
import { useIsAhead } from '../player/node-state.tsx';
import { setPlayhead } from '../player/playhead.ts';

const PREVIEW_CHARACTERS = 600;

const ROLES: Record<NonNullable<TimedStatement['role']>, string> = {
  compile: "Sent by the node's Jinja while it compiled",
  'pre-hook': "Inferred: it matches the text of a pre-hook in the node's config",
  main: "Inferred: the first statement after dbt wrote the node's file in target/run",
  'post-hook': "Inferred: it matches the text of a post-hook in the node's config",
};

function Statement({ run, statement }: { run: RunDetail; statement: TimedStatement }) {
  const { runId } = run;
  const { clock, sql, role, seconds, response, queryId, queryIdIsInferred } = statement;
  const [isOpen, setIsOpen] = useState(false);
  const isAhead = useIsAhead(runId, clock);
  const isUnanswered = useIsAhead(runId, clock === null ? null : clock + 1000 * (seconds ?? 0));
  const shownId = queryId && `${queryId}${queryIdIsInferred ? '*' : ''}`;
  return (
    <details
      className={`statement ${isAhead ? 'ahead' : isUnanswered ? 'current' : ''}`}
      onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}
    >
      <summary>
        <ChevronRight aria-hidden />
        <span
          className={`small phase-name phase-${role === 'compile' ? 'compile' : 'run'}`}
          title={role ? ROLES[role] : undefined}
        >
          {role && (role === 'compile' ? role : `${role}*`)}
        </span>
        <code className="clip">{sql.slice(0, PREVIEW_CHARACTERS)}</code>
        <span className="faint small">
          {isAhead
            ? 'not sent yet'
            : isUnanswered
              ? 'awaiting the answer'
              : (response?.slice(0, 30) ?? 'answer unknown')}
        </span>
        <span className="numeric">{seconds === null ? '–' : formatSeconds(seconds)}</span>
        <code className="soft" title="Query id">
          {shownId}
        </code>
      </summary>
      {isOpen && (
        <div className="stack">
          <div className="row small">
            <Facts
              facts={{
                Sent: clock === null ? null : zonedTimeOf(clock, run),
                Took: formatSeconds(seconds) || null,
                Answer: response,
                'Query id': shownId,
              }}
            />
            <span className="grow" />
            {clock !== null && (
              <Button look="quiet" onClick={() => setPlayhead(runId, clock)}>
                Move the playhead here
              </Button>
            )}
          </div>
          <pre className="verbatim">{sql}</pre>
        </div>
      )}
    </details>
  );
}

/** What dbt sent for a node, or for none, in order. */
export function Statements({ run, node }: { run: RunDetail; node: string | null }) {
  const { runId } = run;
  return (
    <Loaded query={useQuery(api.timeline.statements.queryOptions({ input: { runId, node } }))}>
      {({ statements, otherHooks }) =>
        statements.length === 0 ? (
          <Empty>
            {run.hasDebugLog
              ? 'The log shows no SQL here.'
              : 'This log has no debug lines, so it shows no SQL.'}
          </Empty>
        ) : (
          <section className="scroll" aria-label="Statements">
            {statements.map((statement) => (
              <Statement key={statement.seq} run={run} statement={statement} />
            ))}
            {otherHooks.map(({ role, sql }) => (
              <p key={role + sql} className="statement-note soft small clip" title={sql}>
                No statement matches the {role} <code>{sql}</code>
              </p>
            ))}
            <p className="statement-note faint small">
              {statements.some(({ role }) => role && role !== 'compile') &&
                "* Inferred, since dbt's log marks neither hooks nor the main statement. "}
              {statements.every(({ queryId }) => !queryId) && 'The archive has no query id for these.'}
            </p>
          </section>
        )
      }
    </Loaded>
  );
}
