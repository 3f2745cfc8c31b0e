import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { definitionWords, diffTitle, NO_LINES } from '../../shared/compare-words.ts';
import type { Comparison, NodeComparison, Outcome } from '../../shared/contract/compare.ts';
import { isUniqueId, shownName, typeOf } from '../../shared/node-names.ts';
import { typeWord } from '../../shared/resource-types.ts';
import { formatCount, formatSeconds } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { Button } from '../ui/controls.tsx';
import { Empty, Facts, Loaded } from '../ui/messages.tsx';
import { hrefOf, nodeHref, runHref, useRoute } from '../ui/route.ts';
import { Status } from '../ui/status.tsx';
import { DiffCard } from './hunks.tsx';

const FIRST_LINKS = 30;

function Relatives({ title, nodes }: { title: string; nodes: string[] }) {
  const { params } = useRoute();
  const [most, setMost] = useState(FIRST_LINKS);
  if (nodes.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>
        {title} <span className="faint">{formatCount(nodes.length)}</span>
      </h3>
      <div className="compare-relatives">
        {nodes.slice(0, most).map((node) => (
          <a key={node} title={node} href={hrefOf(['compare'], { ...params, node })}>
            {shownName(node)}
            {typeOf(node) !== 'model' && <span className="faint"> {typeWord(typeOf(node))}</span>}
          </a>
        ))}
        {nodes.length > most && <Button onClick={() => setMost(nodes.length)}>Show all</Button>}
      </div>
    </section>
  );
}

const outcomeIn = (runId: string, node: string, outcome: Outcome | null) =>
  outcome ? (
    <a className="row" href={runHref(runId, 'phases', { node })}>
      <Status status={outcome.status} /> {formatSeconds(outcome.durationS)}
    </a>
  ) : (
    'no result'
  );

function NodeView({ change, comparison }: { change: NodeComparison; comparison: Comparison }) {
  const { base, run, counts } = comparison;
  const { node, how, diffs, before, after } = change;
  const isGone = how === 'removed' || how === 'disabled';
  const hasRun = before !== null || after !== null;
  return (
    <section className="scroll padded stack" aria-label="Selected node">
      <div className="row">
        <h2 className="clip">{change.name}</h2>
        <code className="clip faint grow">{node}</code>
        {isUniqueId(node) && <a href={nodeHref((isGone ? base : run).runId, node)}>Catalog</a>}
      </div>
      <Facts
        facts={{
          Definition: counts.nodes === null ? null : definitionWords(change),
          From: hasRun ? outcomeIn(base.runId, node, before) : undefined,
          To: hasRun ? outcomeIn(run.runId, node, after) : undefined,
        }}
      />
      {diffs.map((diff, at) => (
        <DiffCard
          key={`${diff.aspect} ${diff.name}`}
          hunks={diff.hunks}
          startsOpen={diff.aspect !== 'compiled' || at === 0}
        >
          <strong>{diffTitle(diff)}</strong>{' '}
          {diff.hunks.length === 0 && <span className="soft">{NO_LINES}</span>}
        </DiffCard>
      ))}
      <Relatives title="Changed upstream" nodes={change.changedUpstream} />
      <Relatives title="Downstream" nodes={change.downstream} />
    </section>
  );
}

export function NodePanel({ comparison, node }: { comparison: Comparison; node: string }) {
  const input = { base: comparison.base.runId, run: comparison.run.runId, node };
  const query = useQuery(api.compare.node.queryOptions({ input, placeholderData: keepPreviousData }));
  return (
    <Loaded query={query}>
      {(change) =>
        change ? (
          <NodeView key={change.node} change={change} comparison={comparison} />
        ) : (
          <Empty>{`${shownName(node)} did not change, and neither run has a result for it.`}</Empty>
        )
      }
    </Loaded>
  );
}
