import './timeline.css';
import { momentOf, momentText } from '../../../shared/snapshots/edits.ts';
import { sameName } from '../../../shared/snapshots/expression.ts';
import type { FrameView, Version } from '../../../shared/snapshots/report.ts';
import { engine } from '../../engine/client.ts';
import type { Bench } from '../bench.ts';
import { type GridColumn, widthFor } from '../grid/columns.tsx';
import { Grid } from '../grid/grid.tsx';
import { laterPages, type Shown } from '../use-replay.ts';
import { type TimeAxis, timeAxis } from './time-axis.ts';

const SLIDER_STEPS = 400;

/** The places of the columns that tell versions apart best: data before times, and no meta columns. */
function dataPlaces({ tableColumns, names }: FrameView): number[] {
  const data = [...tableColumns.entries()].filter(
    ([, { name }]) => !Object.values(names).some((meta) => sameName(meta, name)),
  );
  const isTime = (type: string) => Number(/^(DATE|TIMESTAMP)/.test(type));
  return data.sort(([, a], [, b]) => isTime(a.type) - isTime(b.type)).map(([place]) => place);
}

const varies = (lane: Version[], place: number) =>
  lane.some(({ cells }) => cells[place] !== lane[0]?.cells[place]);

/** The column that labels a key's bars: one in which they differ or, failing that, other keys' do. */
function labelPlace(lane: Version[], places: number[], usual: number | undefined) {
  return places.find((place) => varies(lane, place)) ?? usual;
}

function Bars({ lane, axis, varying }: { lane: Version[]; axis: TimeAxis; varying: number | undefined }) {
  const spans = lane.map(
    ({ from, to, isOpen }) =>
      [from ?? axis.start, isOpen ? Number.POSITIVE_INFINITY : (to ?? axis.end)] as const,
  );
  return lane.map((version, index) => {
    const { isOpen, isDeletion, mark, cells } = version;
    const [from, to] = spans[index] ?? [0, 0];
    const overlaps = ([start, end]: readonly [number, number]) => start < to && from < end && start < end;
    const level = spans.slice(0, index).some(overlaps)
      ? 'wb-lower'
      : spans.slice(index + 1).some(overlaps)
        ? 'wb-upper'
        : '';
    const fault =
      version.from === null
        ? 'no start'
        : to < from
          ? 'ends before it starts'
          : to === from
            ? 'empty'
            : level && 'overlaps another version';
    const label = isDeletion ? 'deleted' : varying === undefined ? '' : (cells[varying] ?? 'NULL');
    const time = (moment: number | null) => (moment === null ? 'NULL' : `${momentText(moment)} UTC`);
    const title = [
      label,
      `${time(version.from)} to ${isOpen ? 'now' : time(version.to)}`,
      mark && `${mark} in this run`,
      fault,
    ];
    const left = axis.place(Math.min(from, to));
    return (
      <span
        // biome-ignore lint/suspicious/noArrayIndexKey: versions can be exact copies
        key={index}
        className={`wb-bar ${level} ${fault ? 'wb-faulty' : ''}`}
        role="img"
        title={title.filter(Boolean).join(', ')}
        data-open={isOpen}
        data-deletion={isDeletion}
        data-mark={mark}
        style={{ left: `min(${left}%, 100% - 8px)`, width: `${axis.place(Math.max(from, to)) - left}%` }}
      >
        {!level && (fault || label)}
      </span>
    );
  });
}

export function TimelinePane({ bench, shown }: { bench: Bench; shown: Shown }) {
  const { lanes } = shown.view;
  const { asOf } = bench.filter;
  const axis = timeAxis(shown);
  const places = dataPlaces(shown.view);
  const usual = places.find((place) => lanes.rows.some((lane) => varies(lane, place)));
  const at = (moment: number) => ({ left: `${axis.place(moment)}%` });
  const clock = axis.clocks[shown.frame] ?? axis.end;
  const step = (axis.end - axis.start) / SLIDER_STEPS;

  const ruler = (
    <div className="wb-track wb-ruler">
      {axis.ticks.map(({ moment, label }) => (
        <span key={moment} style={at(moment)}>
          {label}
        </span>
      ))}
      <input
        type="range"
        aria-label="Show the table as of"
        aria-valuetext={asOf ? `${asOf} UTC` : 'all versions'}
        title="Drag to see the table as of any moment"
        min={0}
        max={SLIDER_STEPS}
        data-set={asOf !== undefined}
        value={((asOf ? momentOf(asOf) : clock) - axis.start) / step}
        onChange={({ target }) =>
          bench.changeFilter({ asOf: momentText(axis.start + target.valueAsNumber * step) })
        }
        onKeyDown={(event) => {
          if (/^(Arrow|Page|Home|End)/.test(event.key)) event.stopPropagation();
          if (event.key === 'Escape') bench.changeFilter({ asOf: undefined });
        }}
      />
    </div>
  );
  const columns: GridColumn<Version[]>[] = [
    {
      id: 'key',
      title: <h3 title="Each key's versions, on a time axis in UTC">Versions, UTC</h3>,
      width: Math.max(
        104,
        widthFor(
          '',
          lanes.rows.map(([first]) => first?.key),
          24,
        ),
      ),
      cell: ([first]) => <span title={first?.key}>{first?.key}</span>,
    },
    {
      id: 'versions',
      title: ruler,
      width: 200,
      grows: true,
      cell: (lane) => (
        <div className="wb-track">
          <Bars lane={lane} axis={axis} varying={labelPlace(lane, places, usual)} />
          <i className="wb-clock" style={at(clock)} title="The clock of this run" />
          {asOf && <i className="wb-cursor" style={at(momentOf(asOf))} />}
        </div>
      ),
    },
  ];
  return (
    <section className="wb-pane wb-timeline" aria-label="Versions over time">
      <Grid
        label="Versions over time"
        columns={columns}
        first={lanes}
        source={laterPages('lanes', shown, engine.replay.lanes)}
        empty="No versions to draw."
        isSelected={([first]) => first?.key === bench.selection?.key}
        onSelect={([first]) => first && bench.select({ key: first.key })}
      />
    </section>
  );
}
