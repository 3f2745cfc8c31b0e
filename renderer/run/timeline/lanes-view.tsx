import { type RefObject, useCallback, useEffect, useImperativeHandle, useRef, useState } from 'react';
import type { Interval } from '../../../shared/contract/timeline.ts';
import { useCanvas } from '../../graph/canvas.ts';
import { type Point, useGestures } from '../../graph/gestures.ts';
import { CanvasTip, type Zoomable, zoomKeys } from '../../graph/zoom-controls.tsx';
import { onKeys } from '../../ui/keys.ts';
import { navigate, runHref, setParams } from '../../ui/route.ts';
import { playhead } from '../player/playhead.ts';
import type { Bar } from '../player/recording.ts';
import { isPlaying, seek } from '../player/transport.ts';
import { clockOf, type Playing } from '../player/use-recording.ts';
import type { LanesScene } from './draw-bars.ts';
import { drawLanes } from './draw-lanes.ts';
import {
  AXIS_HEIGHT,
  GUTTER,
  geometryOf,
  roomFor,
  stretchWithin,
  type Viewport,
  zoomedAbout,
} from './geometry.ts';
import { TaskFacts } from './task-facts.tsx';

/** How far from a bar the pointer still finds it. */
const REACH = 3;
/** A selected node that is narrower than this share of the view is zoomed in on. */
const SMALLEST_SHARE = 1 / 150;
const KEY_PAN = 80;

interface LanesViewProps extends Playing, Pick<LanesScene, 'idleness' | 'critical' | 'selected'> {
  ref: RefObject<Zoomable | null>;
}

export function LanesView({ ref, runId, ...scene }: LanesViewProps) {
  const { recording, selected } = scene;
  const { timeline } = recording;
  const playing = { runId, recording };
  const whole = { ...stretchWithin(timeline, timeline.from, Number.POSITIVE_INFINITY), scroll: 0 };
  const viewport = useRef<Viewport>(whole);
  const line = useRef<HTMLDivElement>(null);
  /** A node that was clicked here, or was selected before the tab opened, leaves the view as it is. */
  const clicked = useRef(selected);
  const [hover, setHover] = useState<{ bar: Bar; at: Point }>();
  const size = useRef({ width: 0, height: 0 });
  const geometry = useCallback(
    () => geometryOf(viewport.current, timeline.lanes.length, size.current),
    [timeline],
  );

  /** The playhead is an element over the canvas, so that moving it paints no bars. */
  const placeLine = useCallback(() => {
    const x = geometry().xOf(clockOf({ runId, recording }));
    Object.assign(line.current?.style ?? {}, {
      translate: `${x}px`,
      visibility: x < GUTTER - 1 ? 'hidden' : '',
    });
  }, [geometry, runId, recording]);

  const { canvas, repaint } = useCanvas((surface) => {
    size.current = surface;
    drawLanes(surface, { ...scene, geometry: geometry() });
    placeLine();
  });

  const show = useCallback(
    (stretch: Interval, scroll = viewport.current.scroll) => {
      viewport.current = { ...stretch, scroll: Math.max(0, Math.min(scroll, geometry().mostScroll)) };
      repaint();
    },
    [geometry, repaint],
  );

  useEffect(
    () =>
      playhead.subscribe(() => {
        const { from, to } = viewport.current;
        const clock = clockOf({ runId, recording });
        // A view that the playhead leaves goes after it.
        if (clock >= from && clock <= to) placeLine();
        else show(stretchWithin(timeline, clock - (to - from) * (isPlaying.get() ? 0.05 : 0.5), to - from));
      }),
    [runId, recording, timeline, placeLine, show],
  );

  useEffect(() => {
    const spans = (selected !== clicked.current && recording.tasks.get(selected ?? '')?.spans) || [];
    const [first, last] = [spans[0], spans.at(-1)];
    clicked.current = undefined;
    if (!first || !last) return;
    const { from, to } = viewport.current;
    const own = last.to - first.from;
    const isTooSmall = own > 0 && own < (to - from) * SMALLEST_SHARE;
    const length = isTooSmall ? own * 12 : Math.max(to - from, own * 1.2);
    const isInView = !isTooSmall && first.from >= from && last.to <= to;
    const stretch = isInView
      ? { from, to }
      : stretchWithin(timeline, first.from - (length - own) / 2, length);
    show(stretch, (last.lane + 0.5) * geometry().laneHeight - size.current.height / 2);
  }, [selected, recording, timeline, geometry, show]);

  function pan({ x, y }: Point) {
    const { from, to, scroll } = viewport.current;
    show(stretchWithin(timeline, from - x / geometry().perMs, to - from), scroll - y);
  }
  const zoomAbout = (factor: number, clock: number) =>
    show(zoomedAbout(timeline, viewport.current, factor, clock));
  const zoomable = {
    zoom(factor: number) {
      const { from, to } = viewport.current;
      const about = recording.tasks.get(selected ?? '')?.spans.at(-1)?.from ?? clockOf(playing);
      zoomAbout(factor, about > from && about < to ? about : (from + to) / 2);
    },
    fit: () => show(whole, 0),
  };
  useImperativeHandle(ref, () => zoomable);

  function barAt({ x, y }: Point): Bar | undefined {
    if (x < GUTTER || y < AXIS_HEIGHT) return undefined;
    const { laneAt, clockAt } = geometry();
    const under = recording.laneAt(laneAt(y), clockAt(x));
    const near = under?.isBusy ? under.bar : recording.laneAt(laneAt(y), clockAt(x + REACH))?.bar;
    return near && near.to >= clockAt(x - REACH) ? near : undefined;
  }
  function seekAt({ x }: Point) {
    const { from, to } = viewport.current;
    seek(playing, Math.max(from, Math.min(to, geometry().clockAt(x))));
  }
  const open = (node: string | undefined) => node && navigate(runHref(runId, 'phases', { node }));
  const pointer = useGestures(canvas, {
    onDrag: (by, at, start) => (start.y < AXIS_HEIGHT ? seekAt(at) : pan(by)),
    onPan: pan,
    onZoom(factor, at) {
      setHover(undefined);
      zoomAbout(factor, geometry().clockAt(Math.max(at.x, GUTTER)));
    },
    onClick(at) {
      if (at.x >= GUTTER) seekAt(at);
      if (at.y < AXIS_HEIGHT) return;
      clicked.current = barAt(at)?.task.node;
      setParams({ node: clicked.current });
    },
    onDoubleClick: (at) => open(barAt(at)?.task.node),
    onHover(at) {
      const bar = at && barAt(at);
      setHover(at && bar ? { bar, at } : undefined);
    },
  });

  return (
    <div className="canvas-frame lanes" style={{ flexBasis: roomFor(timeline.lanes.length) }}>
      {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: it takes the arrow keys itself */}
      <canvas
        ref={canvas}
        role="application"
        aria-label="Lanes"
        tabIndex={0}
        style={{ cursor: hover ? 'pointer' : 'default' }}
        onKeyDown={onKeys({
          ...zoomKeys(zoomable),
          ArrowLeft: () => pan({ x: KEY_PAN, y: 0 }),
          ArrowRight: () => pan({ x: -KEY_PAN, y: 0 }),
          ArrowUp: () => pan({ x: 0, y: KEY_PAN }),
          ArrowDown: () => pan({ x: 0, y: -KEY_PAN }),
          Enter: () => open(selected),
        })}
        {...pointer}
      />
      <div ref={line} className="lanes-playhead" />
      {hover && canvas.current && (
        <CanvasTip at={hover.at} within={canvas.current}>
          <TaskFacts task={hover.bar.task} isCritical={scene.critical.has(hover.bar.task.node)} />
        </CanvasTip>
      )}
    </div>
  );
}
