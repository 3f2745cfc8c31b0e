import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Change, Changes } from '../../../shared/contract/failures.ts';
import { changeWords, NO_BASELINE, noChangeWords, SCOPE_TITLES } from '../../../shared/failures/words.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { counted, formatStart, shortId } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Select } from '../../ui/controls.tsx';
import { Callout, Empty, Loaded } from '../../ui/messages.tsx';
import { runHref, setParams, useRoute } from '../../ui/route.ts';

const LINE_CLASSES = { ' ': '', '-': 'removed', '+': 'added' };

function ChangeCard({ change }: { change: Change }) {
  const [isOpen, setOpen] = useState(change.scope !== 'elsewhere' && change.how === 'changed');
  const title = (
    <>
      <strong>{change.name}</strong> <span className="soft">{changeWords(change)}</span>
    </>
  );
  if (change.hunks.length === 0) return <p className="change">{title}</p>;
  return (
    <details className="change" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary title={change.node ?? undefined}>{title}</summary>
      {isOpen &&
        change.hunks.map((hunk) => (
          <div key={`${hunk[0]?.sign}${hunk[0]?.number}`} className="hunk mono">
            {hunk.map(({ sign, number, text }) => (
              <div key={sign + number} className={LINE_CLASSES[sign]}>
                <span className="faint numeric">{number}</span>
                <span>{sign}</span>
                <span>{text}</span>
              </div>
            ))}
          </div>
        ))}
    </details>
  );
}

function Comparison({ baseline, candidates, changes, total, gaps }: Changes) {
  if (!baseline)
    return <Empty title="Nothing to compare with">{`${NO_BASELINE} Import one to see what changed.`}</Empty>;
  return (
    <div className="scroll padded stack">
      <div className="row baseline">
        <span className="soft">Since</span>
        <Select
          label="Good run to compare with"
          value={baseline.runId}
          options={candidates.map(
            (run) =>
              [run.runId, `${shortId(run.runId)} · dbt ${run.command ?? '?'} · ${formatStart(run)}`] as const,
          )}
          onChange={(runId) => setParams({ baseline: runId })}
        />
        <a href={runHref(baseline.runId)}>Open it</a>
      </div>
      {baseline.when === 'unknown' && <Callout tone="warn">{gaps[0]}</Callout>}
      {total === 0 && <p>{noChangeWords(gaps)}</p>}
      {[...groupBy(changes, ({ scope }) => scope)].map(([scope, own]) => (
        <section key={`${baseline.runId} ${scope}`} className="change-group" aria-label={SCOPE_TITLES[scope]}>
          <h3>{SCOPE_TITLES[scope]}</h3>
          {own.map((change) => (
            <ChangeCard key={`${change.aspect} ${change.node ?? change.name}`} change={change} />
          ))}
        </section>
      ))}
      {total > changes.length && (
        <p className="soft">{counted(total - changes.length, 'more change')} not shown.</p>
      )}
      <ul className="small faint">
        {gaps.slice(baseline.when === 'unknown' ? 1 : 0).map((gap) => (
          <li key={gap}>{gap}</li>
        ))}
      </ul>
    </div>
  );
}

export function ChangesView({ runId, node }: { runId: string; node: string | null }) {
  const { baseline } = useRoute().params;
  const query = useQuery(api.failures.changes.queryOptions({ input: { runId, node, baseline } }));
  return <Loaded query={query}>{(changes) => <Comparison key={node} {...changes} />}</Loaded>;
}
