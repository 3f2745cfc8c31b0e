import { useQuery } from '@tanstack/react-query';
import type { Attempt } from '../../../shared/contract/failures.ts';
import { CURE_WORDS, hasPassed, historySentences } from '../../../shared/failures/history-words.ts';
import { counted, formatStart } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Loaded } from '../../ui/messages.tsx';
import { runHref } from '../../ui/route.ts';
import { Status } from '../../ui/status.tsx';

const SHOWN_ON_EACH_SIDE = 50;

function remarkOn({ when, status, sameError, cure }: Attempt): string {
  if (when === 'this') return 'this run';
  if (cure) return `passed ${CURE_WORDS[cure]}`;
  const error = sameError ? 'the same error' : 'another error';
  return [!hasPassed(status) && error, when === 'unknown' && 'order unknown'].filter(Boolean).join(', ');
}

function Attempts({ attempts, node }: { attempts: Attempt[]; node: string | null }) {
  const here = attempts.findIndex(({ when }) => when === 'this');
  const shown = attempts
    .slice(Math.max(0, here - SHOWN_ON_EACH_SIDE), here + SHOWN_ON_EACH_SIDE + 1)
    .reverse();
  return (
    <div className="scroll padded stack">
      <p>{historySentences(attempts).join(' ')}</p>
      <table className="table attempts" aria-label="Attempts">
        <thead>
          <tr>
            <th>Started</th>
            <th>Command</th>
            <th>Outcome</th>
            <th>Note</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((attempt) => (
            <tr key={attempt.runId} aria-current={attempt.when === 'this'}>
              <td>
                <a href={runHref(attempt.runId, 'summary', { node })}>{formatStart(attempt)}</a>
              </td>
              <td>{attempt.command}</td>
              <td>
                <Status status={attempt.status} />
              </td>
              <td className="soft">{remarkOn(attempt)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {attempts.length > shown.length && (
        <p className="soft">
          {counted(attempts.length - shown.length, 'more attempt')} counted, but not listed.
        </p>
      )}
    </div>
  );
}

export function HistoryView({ runId, node }: { runId: string; node: string | null }) {
  const query = useQuery(api.failures.history.queryOptions({ input: { runId, node } }));
  return <Loaded query={query}>{(attempts) => <Attempts attempts={attempts} node={node} />}</Loaded>;
}
