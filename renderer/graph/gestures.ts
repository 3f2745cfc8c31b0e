import { type PointerEvent, type RefObject, useEffect, useRef } from 'react';

export interface Point {
  x: number;
  y: number;
}

interface Gestures {
  /** `start` is where the drag began. */
  onDrag(by: Point, at: Point, start: Point): void;
  /** A sideways or shifted wheel. */
  onPan(by: Point): void;
  onZoom(factor: number, at: Point): void;
  onClick(at: Point): void;
  onDoubleClick(at: Point): void;
  onHover(at: Point | null): void;
}

const CLICK_SLACK = 4;
const ZOOM_PER_PIXEL = 0.002;
/** A pinch arrives as a wheel with Ctrl held, in much smaller steps. */
const PINCH_GAIN = 5;

const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => ({ x: offsetX, y: offsetY });

/** The pointer's part in panning and zooming an element. Spread the answer on it. */
export function useGestures(element: RefObject<HTMLElement | null>, gestures: Gestures) {
  const latest = useRef(gestures);
  latest.current = gestures;
  const drag = useRef<{ start: Point; last: Point; hasMoved: boolean }>(null);

  useEffect(() => {
    const stop = new AbortController();
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      const { deltaX, deltaY, shiftKey, ctrlKey } = event;
      if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY))
        latest.current.onPan({ x: -(deltaX || deltaY), y: 0 });
      else {
        const pixels = Math.max(-200, Math.min(200, deltaY * (ctrlKey ? PINCH_GAIN : 1)));
        latest.current.onZoom(Math.exp(-pixels * ZOOM_PER_PIXEL), pointOf(event));
      }
    };
    // React's own wheel listener is passive, and could not keep the page from zooming.
    element.current?.addEventListener('wheel', onWheel, { passive: false, signal: stop.signal });
    return () => stop.abort();
  }, [element]);

  return {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const at = pointOf(event.nativeEvent);
      drag.current = { start: at, last: at, hasMoved: false };
    },
    onPointerMove(event: PointerEvent) {
      const at = pointOf(event.nativeEvent);
      const held = drag.current;
      if (!held) return gestures.onHover(at);
      held.hasMoved ||= Math.hypot(at.x - held.start.x, at.y - held.start.y) > CLICK_SLACK;
      if (!held.hasMoved) return;
      gestures.onHover(null);
      gestures.onDrag({ x: at.x - held.last.x, y: at.y - held.last.y }, at, held.start);
      held.last = at;
    },
    onPointerUp(event: PointerEvent) {
      if (drag.current?.hasMoved === false) gestures.onClick(pointOf(event.nativeEvent));
    },
    onLostPointerCapture() {
      drag.current = null;
    },
    onPointerLeave: () => gestures.onHover(null),
    onDoubleClick: (event: { nativeEvent: MouseEvent }) => gestures.onDoubleClick(pointOf(event.nativeEvent)),
  };
}
