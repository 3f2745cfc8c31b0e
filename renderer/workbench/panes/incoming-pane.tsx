import { CopyPlus, Trash2, Undo2, X } from 'lucide-react';
import { decisionInWords } from '../../../shared/snapshots/decision-words.ts';
import { PITFALLS } from '../../../shared/snapshots/pitfalls.ts';
import { type Decision, FATES } from '../../../shared/snapshots/report.ts';
import { FATE_NAMES } from '../../../shared/snapshots/summary-words.ts';
import { formatCount } from '../../../shared/words.ts';
import { engine } from '../../engine/client.ts';
import { Button } from '../../ui/controls.tsx';
import { type Bench, contextOf, selectionOf, selects } from '../bench.ts';
import { fitting, type GridColumn, Value, widthOf } from '../grid/columns.tsx';
import { Grid } from '../grid/grid.tsx';
import { FateLabel, Pane } from '../parts.tsx';
import { laterPages, type Shown } from '../use-replay.ts';
import { editableRows } from './editable-rows.ts';

const WIDEST_DECISION = 58;

function FateFilters({ bench: { filter, changeFilter }, shown }: { bench: Bench; shown: Shown }) {
  const { fates } = shown.view.summary;
  return (
    <>
      {FATES.filter((fate) => fates[fate] || filter.fate === fate).map((fate) => (
        <Button
          key={fate}
          look="quiet"
          aria-pressed={filter.fate === fate}
          title={`Show only ${FATE_NAMES[fate]} rows`}
          onClick={() => changeFilter({ fate: filter.fate === fate ? undefined : fate })}
        >
          <FateLabel fate={fate}>
            {formatCount(fates[fate] ?? 0)} {fate}
          </FateLabel>
        </Button>
      ))}
      {filter.key !== undefined && (
        <Button aria-pressed icon={X} title="Show all keys" onClick={() => changeFilter({ key: undefined })}>
          Key {filter.key}
        </Button>
      )}
      {filter.pitfall && (
        <Button
          aria-pressed
          icon={X}
          title="Show all rows"
          onClick={() => changeFilter({ pitfall: undefined })}
        >
          {PITFALLS[filter.pitfall].name}
        </Button>
      )}
    </>
  );
}

/** Without `shown` the engine could not read the frame, and its rows are offered as typed, for repair. */
export function IncomingPane({ bench, shown }: { bench: Bench; shown: Shown | undefined }) {
  const { draft, selection } = bench;
  const frame = shown?.frame ?? draft.frame;
  const editing = frame === draft.frame ? editableRows(draft) : undefined;
  const asTyped = shown ? [] : (editing?.asTyped() ?? []);
  const first = shown?.view.decisions ?? { total: asTyped.length, rows: asTyped };
  const source = shown
    ? laterPages('decisions', shown, engine.replay.decisions)
    : {
        key: ['replay', 'as-typed', asTyped],
        fetch: async ({ offset }: { offset: number }) => ({
          total: asTyped.length,
          rows: asTyped.slice(offset),
        }),
      };
  const context = shown && contextOf(shown);
  const words = (decision: Decision) => (context ? decisionInWords(decision, context) : '');
  const cellsOf = (decision: Decision) => decision.incoming ?? decision.stored?.cells;

  const columns: GridColumn<Decision>[] = [
    {
      id: '(fate)',
      title: 'Fate',
      width: 104,
      pin: 'left',
      className: () => 'wb-words',
      cell: ({ fate }) => fate && <FateLabel fate={fate}>{fate}</FateLabel>,
    },
    ...(shown?.view.sourceColumns ?? editing?.columns ?? []).map(
      ({ name, type }, place): GridColumn<Decision> => ({
        id: name,
        title: name,
        hint: `${name} ${type.toLowerCase()}`,
        ...fitting<Decision>(name, (decision) => cellsOf(decision)?.[place]?.length),
        className: ({ differing }) => differing.includes(place) && 'wb-differs',
        cell: (decision) => <Value text={cellsOf(decision)?.[place]} />,
        edit: ({ sourceRow }) => editing?.cell(sourceRow, place),
      }),
    ),
    {
      id: '(decision)',
      title: 'Decision: the stored value, then the incoming one',
      width: 290,
      widthFor: (decision) => widthOf(Math.min(words(decision).length, WIDEST_DECISION)),
      grows: true,
      pin: 'right',
      className: ({ fate }) => (fate === 'unchanged' ? 'wb-why faint' : 'wb-why'),
      cell: (decision) => <span title={words(decision)}>{words(decision)}</span>,
    },
  ];

  const selected = first.rows.find((decision) => selects(selection, decision, frame));
  const selectedRow = selection?.row?.frame === frame ? selection.row.sourceRow : null;
  const absent = selected?.incoming === null ? selected.stored : null;
  const selectLast = () => editing && bench.select({ key: '', row: { frame, sourceRow: editing.count } });
  const tools = (
    <>
      <div className="row grow wb-filters">{shown && <FateFilters bench={bench} shown={shown} />}</div>
      {!editing && <span className="faint small clip">From {draft.scenario.frames[frame]?.file}</span>}
      {editing && absent && (
        <Button look="quiet" icon={Undo2} {...editing.putBack(absent.cells, selectLast)}>
          Put back
        </Button>
      )}
      {editing && (
        <>
          <Button
            look="quiet"
            icon={CopyPlus}
            title="Add a copy of the selected row"
            {...editing.add(selectedRow, selectLast)}
          />
          <Button
            look="quiet"
            icon={Trash2}
            title="Remove the selected row from this frame"
            disabled={selectedRow === null || selectedRow >= editing.count}
            {...(selectedRow !== null &&
              editing.remove(selectedRow, () => selection && bench.select({ key: selection.key })))}
          />
        </>
      )}
    </>
  );

  const { search, key, fate, pitfall } = shown?.filter ?? {};
  const isFiltered = Boolean(search || key || fate || pitfall);
  return (
    <Pane title="Incoming rows" className="wb-incoming" tools={tools}>
      <Grid
        label="Incoming rows"
        columns={columns}
        listId={JSON.stringify([search, key, fate, pitfall])}
        first={first}
        source={source}
        empty={
          isFiltered
            ? 'No row passes the filter.'
            : 'The source is empty in this frame. Add a row, or drop a file.'
        }
        rowClass={({ incoming }) => (incoming ? '' : 'wb-absent')}
        isSelected={(decision) => selects(selection, decision, frame)}
        onSelect={(decision) => bench.select(selectionOf(decision, frame))}
      />
    </Pane>
  );
}
