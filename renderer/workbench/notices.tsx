import { PITFALLS } from '../../shared/snapshots/pitfalls.ts';
import type { FrameSummary, Strike } from '../../shared/snapshots/report.ts';
import { strikeName } from '../../shared/snapshots/summary-words.ts';
import { counted } from '../../shared/words.ts';
import { Callout } from '../ui/messages.tsx';
import { Prose } from '../ui/prose.tsx';
import type { Bench } from './bench.ts';

const KEYS_IN_A_LINE = 4;

function StrikeNotice({ strike, frame, bench }: { strike: Strike; frame: number; bench: Bench }) {
  const { pitfall, rows, keys, since } = strike;
  return (
    <Callout tone={strike.isHint ? 'plain' : 'warn'}>
      <b title={PITFALLS[pitfall].cause.replaceAll('`', '')}>{strikeName(strike)}</b> in{' '}
      <button
        type="button"
        className="wb-link"
        title="Show only these rows"
        onClick={() => bench.changeFilter({ pitfall, fate: undefined })}
      >
        {counted(rows, 'row')}
      </button>
      {since < frame && (
        <>
          {' '}
          since{' '}
          <button type="button" className="wb-link" onClick={() => bench.draft.goTo(since)}>
            frame {since + 1}
          </button>
        </>
      )}
      , {keys.length === 1 ? 'key' : 'keys'}{' '}
      {keys.slice(0, KEYS_IN_A_LINE).map((key) => (
        <button key={key} type="button" className="wb-link wb-key" onClick={() => bench.select({ key })}>
          {key}
        </button>
      ))}
      {keys.length > KEYS_IN_A_LINE && '… '}
      <span className="soft">
        Fix: <Prose text={PITFALLS[pitfall].fix} />
      </span>
    </Callout>
  );
}

/** What went wrong in a frame: a failed run, and the pitfalls with their keys and fixes. */
export function Notices({ summary, bench }: { summary: FrameSummary; bench: Bench }) {
  const { failure, strikes, nondeterministic, frame } = summary;
  if (!failure && strikes.length === 0 && !nondeterministic) return null;
  const cause = strikes.some(({ pitfall }) => pitfall === failure?.pitfall) ? null : failure?.pitfall;
  return (
    <section className="wb-notices" aria-label="Pitfalls">
      {failure && (
        <Callout tone="bad">
          <b>dbt's run fails, and the table stays as it was.</b> {failure.message}{' '}
          {cause && (
            <span className="soft">
              {PITFALLS[cause].name}. Fix: <Prose text={PITFALLS[cause].fix} />
            </span>
          )}
        </Callout>
      )}
      {strikes.map((strike) => (
        <StrikeNotice key={strike.pitfall} strike={strike} frame={frame} bench={bench} />
      ))}
      {nondeterministic && (
        <Callout>
          Two rows close one version at different times. Row order picks the winner, so a warehouse may pick
          the other.
        </Callout>
      )}
    </section>
  );
}
