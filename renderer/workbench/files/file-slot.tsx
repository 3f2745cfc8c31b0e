import { X } from 'lucide-react';
import { asOneTable, filesOf, type TableUse, withTable } from '../../../shared/snapshots/given-tables.ts';
import { columnsAt } from '../../../shared/snapshots/scenario.ts';
import { pickTableFiles } from '../../table-check/table-files.ts';
import { Button } from '../../ui/controls.tsx';
import type { Draft } from '../use-draft.ts';

const WORDS: Record<TableUse, [label: string, without: string]> = {
  rows: ['Source rows', 'Written out here'],
  start: ['Table before this run', 'None'],
  actual: ['Real table after this run', 'None'],
};

export async function chooseTable({ input, frame, edit }: Draft, use: TableUse): Promise<void> {
  const paths = await pickTableFiles(WORDS[use][0]);
  if (paths.length === 0) return;
  const table = asOneTable(paths, input.files);
  edit((scenario) => withTable(scenario, frame, use, table.name), { files: filesOf([table]) });
}

/** One of the places in a scenario that can hold a file. */
export function FileSlot({ draft, use }: { draft: Draft; use: TableUse }) {
  const { scenario, frame, input } = draft;
  const [label, without] = WORDS[use];
  const { file, actual } = scenario.frames[frame] ?? {};
  const name = { rows: file, actual, start: scenario.start }[use];
  // Written-out rows need declared columns.
  const canRemove = name !== undefined && (use !== 'rows' || columnsAt(scenario, frame));
  return (
    <div className="wb-labelled">
      <span>{label}</span>
      <div className="row">
        <span className={`grow clip ${name ? 'mono' : 'soft'}`} title={name && input.files[name]?.join('\n')}>
          {name ?? without}
        </span>
        <Button aria-label={`${label}: choose a file`} onClick={() => chooseTable(draft, use)}>
          File…
        </Button>
        {canRemove && (
          <Button
            look="quiet"
            icon={X}
            title={`Remove ${name}`}
            onClick={() => draft.edit((edited) => withTable(edited, frame, use, undefined))}
          />
        )}
      </div>
    </div>
  );
}
