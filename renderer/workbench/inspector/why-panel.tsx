import { useQuery } from '@tanstack/react-query';
import { Crosshair } from 'lucide-react';
import { Children, createElement } from 'react';
import { configInWords } from '../../../shared/snapshots/config-words.ts';
import { type DecisionContext, decisionInWords } from '../../../shared/snapshots/decision-words.ts';
import { PITFALLS } from '../../../shared/snapshots/pitfalls.ts';
import type { Decision } from '../../../shared/snapshots/report.ts';
import { configAt } from '../../../shared/snapshots/scenario.ts';
import { engine } from '../../engine/client.ts';
import { Button } from '../../ui/controls.tsx';
import { Callout } from '../../ui/messages.tsx';
import { Prose } from '../../ui/prose.tsx';
import { type Bench, contextOf, type Selection, selects } from '../bench.ts';
import { Value } from '../grid/columns.tsx';
import { FateLabel } from '../parts.tsx';
import { revisionOf, type Shown } from '../use-replay.ts';

/** The selected row's decision, which is asked for if it is not on the first page. */
function useDecision({ input, frame, view }: Shown, selection: Selection | undefined) {
  const isSelected = (decision: Decision) => selects(selection, decision, frame);
  const atHand = view.decisions.rows.find(isSelected);
  const key = selection?.key;
  const { data } = useQuery({
    queryKey: ['replay', 'decision', revisionOf(input), frame, key],
    queryFn: ({ signal }) => engine.replay.decisions({ ...input, frame, filter: { key } }, { signal }),
    enabled: !atHand && Boolean(key),
  });
  return { decision: atHand ?? data?.rows.find(isSelected) ?? data?.rows[0], isAbsent: data?.total === 0 };
}

function Differences({ decision, context }: { decision: Decision; context: DecisionContext }) {
  const { comparison, columns, rules } = context;
  return (
    <section>
      <h3>Cells that differ</h3>
      <dl className="wb-details">
        {decision.differing.map((place) => (
          <div key={place}>
            <dt>
              {columns[place]}
              {rules.strategy === 'check' && !comparison.checked.includes(place) && ' (not compared)'}
            </dt>
            <dd className="mono">
              <Value text={decision.stored?.cells[place]} /> → <Value text={decision.incoming?.[place]} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function Writes({ decision: { closes, opens, stored, incoming } }: { decision: Decision }) {
  if (!closes && !opens) return <p className="soft">Nothing is written for this row.</p>;
  const detail = (name: string, text: string | null | undefined) => (
    <div>
      <dt>{name}</dt>
      <dd className="mono">
        <Value text={text} />
      </dd>
    </div>
  );
  return (
    <>
      {closes && (
        <section>
          <h3>Closes a version</h3>
          <dl className="wb-details wb-inline">
            {detail('from', stored?.validFrom)}
            {detail('to', closes.at)}
            {detail('id', stored?.id)}
          </dl>
        </section>
      )}
      {opens && (
        <section>
          <h3>
            {opens.dropped
              ? 'Would open a version, but its id is taken'
              : `Opens a ${incoming ? 'version' : 'deletion record'}`}
          </h3>
          <dl className="wb-details wb-inline">
            {detail('from', opens.at)}
            {detail('hashed', opens.hashed)}
            {detail('id', opens.id)}
          </dl>
        </section>
      )}
    </>
  );
}

const TIMESTAMP = /(\d{4}-\d\d-\d\d[ \d:.+]*\d)/;

/** Keeps a line from breaking inside a timestamp. */
const withWholeTimes = (text: string) =>
  Children.toArray(
    text
      .split(TIMESTAMP)
      .map((piece) => (TIMESTAMP.test(piece) ? createElement('time', null, piece) : piece)),
  );

const TOPICS = {
  new: 'Key',
  returned: 'Deletes',
  deleted: 'Deletes',
  changed: 'Change',
  unchanged: 'Change',
  missed: 'Change',
};

export function WhyPanel({
  shown,
  bench: { selection, filter, changeFilter },
}: {
  shown: Shown;
  bench: Bench;
}) {
  const { decision, isAbsent } = useDecision(shown, selection);
  const { failure } = shown.view.summary;
  if (!decision?.fate) {
    if (failure) return <p className="soft">The run fails before it decides anything.</p>;
    if (!isAbsent)
      return selection ? null : <p className="soft">Select a row to see what dbt does with it.</p>;
    return (
      <p className="soft">
        <code>{selection?.key}</code> is not in the source and has no open version, so this run never looks at
        it.
      </p>
    );
  }
  const context = contextOf(shown);
  const topic = decision.incoming ? TOPICS[decision.fate] : 'Deletes';
  const rule = configInWords(configAt(shown.input.scenario, shown.frame)).find(
    (sentence) => sentence.topic === topic,
  );
  return (
    <>
      <header className="row">
        <h2 className="clip grow" title={decision.key}>
          Key {decision.key}
        </h2>
        <FateLabel fate={decision.fate} />
        <Button
          look="quiet"
          icon={Crosshair}
          title="Show only this key"
          aria-pressed={filter.key === decision.key}
          onClick={() => changeFilter({ key: filter.key === decision.key ? undefined : decision.key })}
        />
      </header>
      <p className="verbatim mono">{withWholeTimes(decisionInWords(decision, context))}</p>
      <p className="soft">
        <Prose text={rule?.text ?? ''} />
      </p>
      {decision.differing.length > 0 && <Differences decision={decision} context={context} />}
      {failure ? (
        <p className="soft">The run fails, so nothing is written.</p>
      ) : (
        <Writes decision={decision} />
      )}
      {decision.pitfalls.map((pitfall) => (
        <Callout key={pitfall} tone="warn">
          <b>{PITFALLS[pitfall].name}.</b> <Prose text={PITFALLS[pitfall].cause} />
        </Callout>
      ))}
    </>
  );
}
