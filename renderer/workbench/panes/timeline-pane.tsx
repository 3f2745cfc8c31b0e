import './timeline.css';
import { momentOf, momentText } from '../../../shared/snapshots/edits.ts';
import { sameName } from '../../../shared/snapshots/expression.ts';
import type { FrameView, Version } from '../../../shared/snapshots/report.ts';
import { engine } from '../../engine/client.ts';
import type { Bench } from '../bench.ts';
import { fitting, type GridColumn } from '../grid/columns.tsx';
import { Grid } from '../grid/grid.tsx';
import { laterPages, type Shown } from '../use-replay.ts';
import { Bars } from './bars.tsx';
import { timeAxis } from './time-axis.ts';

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
      ...fitting<Version[]>('Versions, UTC', ([first]) => first?.key.length),
      cell: ([first]) => <span title={first?.key}>{first?.key}</span>,
    },
    {
      id: 'versions',
      title: ruler,
      width: 200,
      grows: true,
      cell: (lane) => (
        <div className="wb-track">
          <Bars lane={lane} axis={axis} labelAt={labelPlace(lane, places, usual)} />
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
        listId={JSON.stringify([shown.filter.search, shown.filter.key, shown.filter.touched])}
        first={lanes}
        source={laterPages('lanes', shown, engine.replay.lanes)}
        empty="No versions to draw."
        isSelected={([first]) => first?.key === bench.selection?.key}
        onSelect={([first]) => first && bench.select({ key: first.key })}
      />
    </section>
  );
}
