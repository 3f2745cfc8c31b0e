import type { Interval } from '../../../shared/contract/timeline.ts';
import { bareName } from '../../../shared/node-names.ts';
import { hasFailed } from '../../../shared/statuses.ts';
import { type Colour, fillClipped, type Surface } from '../../graph/canvas.ts';
import type { Bar, Recording } from '../player/recording.ts';
import { formatElapsed } from '../player/words.ts';
import { againstUsual, formatShare, type Idleness } from './analysis.ts';
import { AXIS_HEIGHT, type Geometry, GUTTER, roundStep } from './geometry.ts';

const TICK_SPACING = 90;
const LABEL_ROOM = 34;
/** In pixels. Longer links would cross the whole chart. */
const LONGEST_LINK = 60;
/** How strongly a bar is tinted when it is wide enough to hold its name. */
const WASH = 0.2;

export interface LanesScene {
  recording: Recording;
  geometry: Geometry;
  idleness: Idleness | null;
  critical: Set<string>;
  selected: string | undefined;
}

/** Left and width in whole pixels, cut to the canvas; undefined if out of view. */
function extentOf({ from, to }: Interval, { xOf }: Geometry, width: number) {
  const [left, right] = [Math.round(xOf(from)), Math.round(xOf(to))];
  if (right < GUTTER || left > width) return undefined;
  const x = Math.max(left, GUTTER);
  return { x, width: Math.max(1, Math.min(right, width) - x), isSliver: left === right };
}

function drawBlock(
  surface: Surface,
  colour: Colour,
  label: string,
  x: number,
  y: number,
  width: number,
  height: number,
) {
  const { pen, colours } = surface;
  pen.fillStyle = colours[colour];
  pen.globalAlpha = width < 4 ? 0.6 : WASH;
  pen.fillRect(x, y, width, height);
  pen.globalAlpha = 1;
  if (width >= 4) pen.fillRect(x, y, 1, height);
  if (width < LABEL_ROOM) return;
  pen.fillStyle = colours.text;
  fillClipped(pen, label, x + 5, y + height / 2 + 0.5, width - 8);
}

function markOf({ task }: Bar): [glyph: string, Colour] | undefined {
  if (hasFailed(task.status)) return ['✕', 'bad'];
  if (task.isCutOff) return ['?', 'warn'];
  if (task.status === 'warn') return ['!', 'warn'];
  return againstUsual(task)?.isSlow ? ['▲', 'warn'] : undefined;
}

function drawLane(surface: Surface, scene: LanesScene, lane: number) {
  const { pen, colours, width: canvasWidth } = surface;
  const { recording, geometry, idleness, critical } = scene;
  const inset = geometry.laneHeight > 24 ? 5 : 1;
  const [top, height] = [geometry.topOf(lane) + inset, geometry.laneHeight - 2 * inset];
  const extent = (interval: Interval) => extentOf(interval, geometry, canvasWidth);

  if (lane === 0) {
    for (const stage of recording.timeline.stages) {
      const isRun = stage.phase === 'run';
      const to = isRun
        ? Math.max(stage.from, Math.min(stage.to, recording.working?.from ?? stage.to))
        : stage.to;
      const at = extent({ from: stage.from, to });
      const [colour, label] = isRun
        ? (['phase-start', 'outside any node'] as const)
        : ([`phase-${stage.phase}`, stage.phase] as const);
      if (at && !(isRun && at.isSliver)) drawBlock(surface, colour, label, at.x, top, at.width, height);
    }
  }
  const idle = lane > 0 && idleness && extent(idleness);
  if (idle) {
    pen.fillStyle = colours['line-strong'];
    for (let x = idle.x; x < idle.x + idle.width; x += 4) pen.fillRect(x, top + (height >> 1), 2, 1);
  }

  const shown = (recording.lanes[lane] ?? []).flatMap((bar) => {
    const at = extent(bar);
    return at ? { bar, ...at } : [];
  });
  // Far out, dozens of bars fall on one pixel. It goes to the last, which is the one that covers its middle.
  for (const [place, { bar, x, width, isSliver }] of shown.entries()) {
    if (isSliver && shown[place + 1]?.x === x) continue;
    const { task, phase } = bar;
    // Compile is the lower bar, so that it differs from run by more than colour.
    const lower = phase === 'compile' ? Math.round(height / 5) : 0;
    const colour =
      task.status === 'skipped'
        ? 'text-faint'
        : hasFailed(task.status) && phase !== 'compile'
          ? 'bad'
          : (`phase-${phase ?? 'run'}` as const);
    pen.fillStyle = colours.page;
    pen.fillRect(x, top, width, height);
    drawBlock(surface, colour, bareName(task.node), x, top + lower, width, height - 2 * lower);
    if (width < 8) continue;
    pen.fillStyle = colours[colour];
    for (let at = 0; at < task.waits.length; at += 2) {
      const [from = 0, to = 0] = task.waits.slice(at, at + 2);
      const wait = from >= bar.from && from < bar.to && extent({ from, to: Math.min(to, bar.to) });
      if (wait) pen.fillRect(wait.x, top + height - lower - 3, wait.width, 3);
    }
  }

  for (const { bar, x, width } of shown) {
    const { node, spans } = bar.task;
    if (critical.has(node)) {
      pen.fillStyle = colours.text;
      pen.fillRect(x, top - Math.min(inset, 3), Math.max(width, 2), 2);
    }
    if (node === scene.selected) {
      pen.strokeStyle = colours.accent;
      pen.lineWidth = 2;
      pen.strokeRect(x, top, width, height);
    }
    const mark = bar.from === spans.at(-1)?.from && markOf(bar);
    if (!mark) continue;
    const centre = x + Math.max(width / 2, width - 9);
    pen.beginPath();
    pen.arc(centre, top + height / 2, 7, 0, 2 * Math.PI);
    pen.fillStyle = colours[mark[1]];
    pen.fill();
    pen.fillStyle = colours.page;
    pen.fillText(mark[0], centre - pen.measureText(mark[0]).width / 2, top + height / 2 + 0.5);
  }
}

/** Joins each node of the critical path to the next. */
function drawCriticalLinks({ pen, colours }: Surface, { recording, geometry, critical }: LanesScene) {
  const spans = [...critical].map((node) => recording.tasks.get(node)?.spans ?? []);
  const yOf = (lane: number) => geometry.topOf(lane) + 3;
  pen.strokeStyle = colours['text-soft'];
  pen.lineWidth = 1;
  for (const [at, own] of spans.entries()) {
    const before = own.at(-1);
    const next = before && spans[at + 1]?.find(({ to }) => to >= before.to);
    if (!before || !next || (next.from - before.to) * geometry.perMs > LONGEST_LINK) continue;
    pen.beginPath();
    pen.moveTo(geometry.xOf(before.to), yOf(before.lane));
    pen.lineTo(geometry.xOf(next.from), yOf(next.lane));
    pen.stroke();
  }
}

export function drawLanes(surface: Surface, scene: LanesScene): void {
  const { pen, colours, width, height, fontFamily } = surface;
  const { recording, geometry, idleness } = scene;
  const { from, lanes } = recording.timeline;
  const fill = (colour: Colour, ...box: [number, number, number, number]) => {
    pen.fillStyle = colours[colour];
    pen.fillRect(...box);
  };
  fill('page', 0, 0, width, height);
  pen.font = `11.5px ${fontFamily}`;
  pen.textBaseline = 'middle';

  const step = roundStep(TICK_SPACING / geometry.perMs);
  const ticks: { x: number; elapsed: number }[] = [];
  const first = Math.max(0, Math.ceil((geometry.clockAt(GUTTER) - from) / step) * step);
  for (let elapsed = first; geometry.xOf(from + elapsed) < width; elapsed += step) {
    ticks.push({ x: Math.round(geometry.xOf(from + elapsed)), elapsed });
  }
  for (const { x } of ticks) fill('hover', x, 0, 1, height);

  const inView = [...lanes.keys()].slice(geometry.laneAt(AXIS_HEIGHT), geometry.laneAt(height) + 1);
  for (const lane of inView) drawLane(surface, scene, lane);
  drawCriticalLinks(surface, scene);

  fill('page', 0, 0, GUTTER - 1, height);
  fill('line', GUTTER - 1, 0, 1, height);
  for (const lane of inView) {
    const middle = geometry.topOf(lane) + geometry.laneHeight / 2;
    const idle = lane > 0 && idleness ? `${formatShare(idleness.shares[lane] ?? 0)} idle` : '';
    const idleWidth = pen.measureText(idle).width;
    pen.fillStyle = colours.text;
    fillClipped(pen, lanes[lane] ?? '', 12, middle, GUTTER - 22 - idleWidth);
    pen.fillStyle = colours['text-faint'];
    pen.fillText(idle, GUTTER - 7 - idleWidth, middle);
  }

  fill('sunken', 0, 0, width, AXIS_HEIGHT);
  fill('line', 0, AXIS_HEIGHT - 1, width, 1);
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(step)));
  for (const { x, elapsed } of ticks) {
    fill('line-strong', x, AXIS_HEIGHT - 8, 1, 8);
    pen.fillStyle = colours['text-faint'];
    const label = formatElapsed(elapsed, decimals);
    if (x + 4 + pen.measureText(label).width < width) pen.fillText(label, x + 4, AXIS_HEIGHT / 2);
  }
  if (geometry.mostScroll > 0) {
    const [room, all] = [height - AXIS_HEIGHT, lanes.length * geometry.laneHeight];
    const above = AXIS_HEIGHT - geometry.topOf(0);
    fill('line-strong', width - 5, AXIS_HEIGHT + (room * above) / all, 3, (room * room) / all);
  }
}
