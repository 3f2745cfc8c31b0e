import { momentText } from '../../../shared/snapshots/edits.ts';
import type { Version } from '../../../shared/snapshots/report.ts';
import type { TimeAxis } from './time-axis.ts';

const MOST_LEVELS = 4;

/** Sound versions follow one another on one level. Those that overlap are stacked. */
function stack(lane: Version[], axis: TimeAxis) {
  const levelEnds: number[] = [];
  const bars = lane.map((version) => {
    const from = version.from ?? axis.start;
    const to = version.isOpen ? Number.POSITIVE_INFINITY : (version.to ?? axis.end);
    const [start, end] = [Math.min(from, to), Math.max(from, to)];
    const free = levelEnds.findIndex((taken) => taken <= start);
    const level = free < 0 ? Math.min(levelEnds.length, MOST_LEVELS - 1) : free;
    levelEnds[level] = end;
    return { version, start, end, level, isInverted: to < from };
  });
  return { bars, levels: levelEnds.length };
}

type Bar = ReturnType<typeof stack>['bars'][number];

function faultOf(bar: Bar, bars: Bar[]): string | undefined {
  if (bar.version.from === null) return 'no start';
  if (bar.isInverted) return 'ends before it starts';
  if (bar.start === bar.end) return 'empty';
  const overlaps = (other: Bar) =>
    other !== bar && !other.isInverted && other.start < bar.end && bar.start < other.end;
  return bars.some(overlaps) ? 'overlaps another version' : undefined;
}

const timeText = (moment: number | null) => (moment === null ? 'NULL' : `${momentText(moment)} UTC`);

/** One key's versions. `labelAt` is the place of the column that names them. */
export function Bars({
  lane,
  axis,
  labelAt,
}: {
  lane: Version[];
  axis: TimeAxis;
  labelAt: number | undefined;
}) {
  const { bars, levels } = stack(lane, axis);
  return bars.map((bar, index) => {
    const { isOpen, isDeletion, mark, cells, from, to } = bar.version;
    const fault = faultOf(bar, bars);
    const label = isDeletion ? 'deleted' : labelAt === undefined ? '' : (cells[labelAt] ?? 'NULL');
    const period = `${timeText(from)} to ${isOpen ? 'now' : timeText(to)}`;
    const left = axis.place(bar.start);
    const stacked = levels > 1 && {
      top: `${6 + (bar.level * 90) / levels}%`,
      height: `calc(${90 / levels}% - 1px)`,
    };
    return (
      <span
        // biome-ignore lint/suspicious/noArrayIndexKey: versions can be exact copies
        key={index}
        className={`wb-bar ${fault ? 'wb-faulty' : ''}`}
        role="img"
        title={[label, period, mark && `${mark} in this run`, fault].filter(Boolean).join(', ')}
        data-open={isOpen}
        data-deletion={isDeletion}
        data-mark={mark}
        style={{ left: `min(${left}%, 100% - 8px)`, width: `${axis.place(bar.end) - left}%`, ...stacked }}
      >
        {levels === 1 && (fault ?? label)}
      </span>
    );
  });
}
