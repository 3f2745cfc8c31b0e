import { ArrowRightFromLine, ArrowRightToLine, X } from 'lucide-react';
import { momentOf, momentText } from '../../../shared/snapshots/edits.ts';
import { sameName } from '../../../shared/snapshots/expression.ts';
import type { Version } from '../../../shared/snapshots/report.ts';
import { counted, formatCount } from '../../../shared/words.ts';
import { engine } from '../../engine/client.ts';
import { Button } from '../../ui/controls.tsx';
import type { Bench } from '../bench.ts';
import type { GridColumn } from '../grid/columns.tsx';
import { Grid } from '../grid/grid.tsx';
import { Check, CommitField, notAMoment, Pane } from '../parts.tsx';
import { laterPages, type Shown } from '../use-replay.ts';
import { tableColumns } from './table-columns.tsx';

function Mark({ mark, isOpen, isDeletion }: Version) {
  if (!mark) return <span className="faint">{isDeletion ? 'deletion' : isOpen ? 'current' : 'past'}</span>;
  const [tone, Icon] = mark === 'opened' ? ['good', ArrowRightFromLine] : ['warn', ArrowRightToLine];
  return (
    <span className={`status tone-${tone}`}>
      <Icon aria-hidden />
      {isDeletion && mark === 'opened' ? 'deletion' : mark}
    </span>
  );
}

const markColumn: GridColumn<Version> = {
  id: '(mark)',
  title: 'This run',
  width: 104,
  pin: 'left',
  className: () => 'wb-words',
  cell: (version) => <Mark {...version} />,
};

/** A time in UTC stays as typed, since it may be finer than a millisecond. */
const utcText = (text: string) => (/:\d\d(\.\d+)? ?[Z+-]/.test(text) ? momentText(momentOf(text)) : text);

function whyEmpty({ view, filter }: Shown): string {
  if (view.tableColumns.length === 0) return 'There is no table yet, because no run has succeeded.';
  if (filter.asOf) return 'No version was valid at that moment.';
  return filter.search || filter.key !== undefined || filter.touched
    ? 'No row passes the filter.'
    : 'The table has no rows.';
}

export function TablePane({ bench, shown }: { bench: Bench; shown: Shown }) {
  const { filter, changeFilter } = bench;
  const { versions, names, summary } = shown.view;
  const validTo = shown.view.tableColumns.findIndex(({ name }) => sameName(name, names.dbt_valid_to));
  const columns = tableColumns<Version>({
    columns: shown.view.tableColumns,
    names,

    cellsOf: ({ cells }) => cells,
    isMarked: ({ mark }, place) => mark === 'closed' && place === validTo,
  });
  const tools = (
    <>
      <span className="soft grow clip">
        {counted(versions.total, 'row')} · {formatCount(summary.opened)} opened ·{' '}
        {formatCount(summary.closed)} closed
      </span>
      <Check checked={filter.touched ?? false} onChange={(touched) => changeFilter({ touched })}>
        Only touched keys
      </Check>
      <CommitField
        className="mono wb-as-of"
        aria-label="As of, in UTC"
        placeholder="As of… (UTC)"
        value={filter.asOf ?? ''}
        problemWith={(text) => text !== '' && notAMoment(text)}
        onCommit={(text) => changeFilter({ asOf: text ? utcText(text) : undefined })}
      />
      {filter.asOf && (
        <Button
          look="quiet"
          icon={X}
          title="Show all versions"
          onClick={() => changeFilter({ asOf: undefined })}
        />
      )}
    </>
  );
  return (
    <Pane
      title={filter.asOf ? 'Table as of a moment' : 'Table after the run'}
      className="wb-table"
      tools={tools}
    >
      <Grid
        label="Snapshot table"
        columns={[markColumn, ...columns]}
        listId={JSON.stringify([shown.filter.search, shown.filter.key, shown.filter.touched])}
        first={versions}
        source={laterPages('versions', shown, engine.replay.versions)}
        empty={whyEmpty(shown)}
        rowClass={({ isOpen, mark }) => (isOpen || mark || filter.asOf ? '' : 'wb-past')}
        isSelected={({ key }) => key === bench.selection?.key}
        onSelect={({ key }) => bench.select({ key })}
      />
    </Pane>
  );
}
