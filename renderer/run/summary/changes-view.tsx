import { useQuery } from '@tanstack/react-query';
import type { Change, Changes } from '../../../shared/contract/failures.ts';
import { changeWords, NO_BASELINE, noChangeWords, SCOPE_TITLES } from '../../../shared/failures/words.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { counted, formatStart, shortId } from '../../../shared/words.ts';
import { DiffCard } from '../../compare/hunks.tsx';
import { api } from '../../engine/client.ts';
import { commandTitle } from '../../runs/command-title.ts';
import { Select } from '../../ui/controls.tsx';
import { Callout, Empty, Loaded } from '../../ui/messages.tsx';
import { hrefOf, runHref, setParams, useRoute } from '../../ui/route.ts';

function ChangeCard({ change }: { change: Change }) {
  return (
    <DiffCard hunks={change.hunks} startsOpen={change.scope !== 'elsewhere' && change.how === 'changed'}>
      <strong title={change.node ?? undefined}>{change.name}</strong>{' '}
      <span className="soft">{changeWords(change)}</span>
    </DiffCard>
  );
}

function Comparison({ baseline, candidates, changes, total, gaps, runId }: Changes & { runId: string }) {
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
              [
                run.runId,
                `${shortId(run.runId)} · ${commandTitle(run.command)} · ${formatStart(run)}`,
              ] as const,
          )}
          onChange={(chosen) => setParams({ baseline: chosen })}
        />
        <a href={runHref(baseline.runId)}>Open it</a>
        <a href={hrefOf(['compare'], { base: baseline.runId, run: runId })}>Compare the whole runs</a>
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
  return <Loaded query={query}>{(changes) => <Comparison key={node} runId={runId} {...changes} />}</Loaded>;
}
