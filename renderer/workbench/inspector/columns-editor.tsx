import { Plus, X } from 'lucide-react';
import { type ColumnEntry, columnEntries, columnsFrom } from '../../../shared/columns.ts';
import { renameColumn, setColumns, setOwn } from '../../../shared/snapshots/edits.ts';
import { sameName } from '../../../shared/snapshots/expression.ts';
import type { ColumnInfo } from '../../../shared/snapshots/report.ts';
import { columnsAt } from '../../../shared/snapshots/scenario.ts';
import { Button } from '../../ui/controls.tsx';
import { Check, CommitField } from '../parts.tsx';
import type { Draft } from '../use-draft.ts';

/** `found` are a file's columns as they were read, which the first edit turns into declared ones. */
export function ColumnsEditor({
  draft: { scenario, frame, edit, button, field },
  found,
}: {
  draft: Draft;
  found: ColumnInfo[];
}) {
  const declared = columnsAt(scenario, frame);
  const columns = declared
    ? columnEntries(declared)
    : found.map(({ name, type }): ColumnEntry => [name, type.toLowerCase()]);
  const names = columns.map(([name]) => name);
  const changeTo = (changed: ColumnEntry[]) =>
    button((edited) => setColumns(edited, frame, columnsFrom(changed)));
  const freeName = (number = names.length + 1): string =>
    names.includes(`column_${number}`) ? freeName(number + 1) : `column_${number}`;
  const isFile = scenario.frames[frame]?.file !== undefined;
  return (
    <section className="wb-columns">
      <h3>Columns{!declared && <span className="faint">, as read from the file</span>}</h3>
      {columns.map(([name, type], place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: by place, a field keeps the focus through a rename
        <div key={place} className="row">
          <CommitField
            className="mono grow"
            aria-label={`Name of column ${place + 1}`}
            value={name}
            readOnly={isFile}
            problemWith={(text) =>
              (!text || names.some((other) => other !== name && sameName(other, text))) &&
              'Give it a name of its own.'
            }
            {...field((edited, text) => renameColumn(edited, frame, name, text))}
          />
          <CommitField
            className="mono grow"
            aria-label={`Type of ${name}`}
            value={type}
            problemWith={(text) => !text && 'Give a type, such as varchar.'}
            {...field((edited, text) =>
              setColumns(edited, frame, columnsFrom(columns.with(place, [name, text]))),
            )}
          />
          <Button
            look="quiet"
            icon={X}
            title={`Remove ${name}`}
            disabled={names.length === 1}
            {...changeTo(columns.toSpliced(place, 1))}
          />
        </div>
      ))}
      {!isFile && (
        <Button look="quiet" icon={Plus} {...changeTo([...columns, [freeName(), 'varchar']])}>
          Add a column
        </Button>
      )}
      {frame > 0 && declared && (
        <Check
          checked={scenario.frames[frame]?.columns !== undefined}
          onChange={(isOwn) => edit((edited) => setOwn(edited, frame, 'columns', isOwn))}
        >
          The columns change at this frame
        </Check>
      )}
    </section>
  );
}
