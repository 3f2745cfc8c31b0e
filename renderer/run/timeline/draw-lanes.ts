import type { Interval } from '../../../shared/contract/timeline.ts';
import { type Colour, fillClipped, type Surface } from '../../graph/canvas.ts';
import { formatElapsed } from '../player/words.ts';
import { formatShare } from './analysis.ts';
import { drawBars, drawBlock, extentOf, type LanesScene } from './draw-bars.ts';
import { AXIS_HEIGHT, GUTTER, roundStep } from './geometry.ts';

const TICK_SPACING = 90;
/** In pixels. Longer links would cross the whole chart. */
const LONGEST_LINK = 60;

function drawLane(surface: Surface, scene: LanesScene, lane: number) {
  const { pen, colours, width: canvasWidth } = surface;
  const { recording, geometry, idleness } = scene;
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

  drawBars(surface, scene, recording.lanes[lane] ?? [], top, height);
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
