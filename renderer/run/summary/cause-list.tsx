import { type KeyboardEvent, useState } from 'react';
import type { Cause } from '../../../shared/contract/failures.ts';
import { kindWords, phaseWords, statusWord, tollWords } from '../../../shared/failures/words.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { counted } from '../../../shared/words.ts';
import { Button, Select } from '../../ui/controls.tsx';
import { runHref, setParams } from '../../ui/route.ts';
import { Badge, Status } from '../../ui/status.tsx';

const CARDS_AT_A_TIME = 30;

const select = (node: string | null) => setParams({ node, stop: node === null ? 1 : null, baseline: null });

function moveSelection(event: KeyboardEvent<HTMLElement>) {
  const { key, target, currentTarget } = event;
  const next = { ArrowDown: currentTarget.nextElementSibling, ArrowUp: currentTarget.previousElementSibling }[
    key
  ];
  if (target !== currentTarget || !next?.matches('article')) return;
  event.preventDefault();
  (next as HTMLElement).focus();
}

/** One error, shown by the first node that met it or by the selected one. */
function CauseCard({
  runId,
  alike,
  selected,
}: {
  runId: string;
  alike: Cause[];
  selected: Cause | undefined;
}) {
  const isSelected = selected !== undefined && alike.includes(selected);
  const cause = isSelected ? selected : alike[0];
  if (!cause) return null;
  const { node, name, phase, status } = cause;
  const phases = runHref(runId, 'phases', node ? { node } : { section: phase === 'compile' ? 'run' : phase });
  return (
    <article
      className={`card cause tone-${status === 'warn' || status === null ? 'warn' : 'bad'}`}
      aria-label={name}
      aria-current={isSelected}
      tabIndex={isSelected ? 0 : -1}
      onFocus={() => isSelected || select(node)}
      onKeyDown={moveSelection}
    >
      <div className="row">
        <Status status={status} iconOnly />
        <h3 className="clip" title={node ?? undefined}>
          <a href={phases} tabIndex={isSelected ? 0 : -1}>
            {name}
          </a>
        </h3>
        <span className="faint cause-type">{node && `${cause.resourceType} ${statusWord(cause)}`}</span>
      </div>
      <div className="row wrap small">
        <span className={`phase-name phase-${phase ?? 'start'}`}>{phaseWords(cause)}</span>
        {status && <Badge title={cause.kind.reason}>{kindWords(cause)}</Badge>}
        <span className="soft">{tollWords(cause)}</span>
      </div>
      {cause.gist && <p className="mono gist">{cause.gist}</p>}
      {alike.length > 1 && (
        <div className="row small soft">
          <span className="cause-type">{counted(alike.length, 'node')} with this error</span>
          {isSelected && (
            <Select
              label="Nodes with this error"
              value={node ?? ''}
              options={alike.map((other) => [other.node ?? '', other.name] as const)}
              onChange={(chosen) => select(chosen || null)}
            />
          )}
        </div>
      )}
    </article>
  );
}

export function CauseList({
  runId,
  causes,
  selected,
}: {
  runId: string;
  causes: Cause[];
  selected: Cause | undefined;
}) {
  const [most, setMost] = useState(CARDS_AT_A_TIME);
  const groups = [...groupBy(causes, ({ group }) => group)];
  const shown = groups.filter(([group], place) => place < most || group === selected?.group);
  return (
    <>
      {shown.map(([group, alike]) => (
        <CauseCard key={group} runId={runId} alike={alike} selected={selected} />
      ))}
      {shown.length < groups.length && (
        <Button onClick={() => setMost(most * 4)}>Show more of the {counted(groups.length, 'error')}</Button>
      )}
    </>
  );
}
