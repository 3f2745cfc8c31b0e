import { withSettings } from '../../shared/snapshots/config-edits.ts';
import { setConfig } from '../../shared/snapshots/edits.ts';
import { asExpression } from '../../shared/snapshots/expression.ts';
import type { ColumnInfo } from '../../shared/snapshots/report.ts';
import { configAt } from '../../shared/snapshots/scenario.ts';
import { Button } from '../ui/controls.tsx';
import { Callout } from '../ui/messages.tsx';
import type { Draft } from './use-draft.ts';

const MOST_OFFERED = 12;

/** A user's own file comes without a key, which is a question and no failure. */
export const lacksKey = ({ scenario, frame }: Draft): boolean =>
  scenario.frames[frame]?.file !== undefined && !configAt(scenario, frame).unique_key;

export function KeyQuestion({ draft, columns }: { draft: Draft; columns: ColumnInfo[] }) {
  const choose = (name: string) =>
    draft.edit((scenario) =>
      setConfig(
        scenario,
        draft.frame,
        withSettings(configAt(scenario, draft.frame), { unique_key: asExpression(name, scenario.adapter) }),
      ),
    );
  return (
    <section className="wb-notices" aria-label="Choose the key">
      <Callout>
        <b>Which column identifies a row?</b> dbt matches rows by it. For several columns, fill in{' '}
        <code>unique_key</code> under Config.
        <div className="row wrap wb-actions">
          {columns.slice(0, MOST_OFFERED).map(({ name }) => (
            <Button key={name} onClick={() => choose(name)}>
              {name}
            </Button>
          ))}
        </div>
      </Callout>
    </section>
  );
}
