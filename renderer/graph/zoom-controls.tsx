import './graph.css';
import { Maximize, Minus, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/controls.tsx';
import type { Point } from './gestures.ts';

const STEP = 1.6;

export interface Zoomable {
  zoom(factor: number): void;
  fit(): void;
}

export const zoomKeys = ({ zoom, fit }: Zoomable): Record<string, () => void> => ({
  '+': () => zoom(STEP),
  '=': () => zoom(STEP),
  '-': () => zoom(1 / STEP),
  '0': fit,
});

export function ZoomControls({ zoom, fit }: Zoomable) {
  return (
    <div className="zoom-controls">
      <Button look="quiet" icon={Minus} title="Zoom out (-)" onClick={() => zoom(1 / STEP)} />
      <Button look="quiet" icon={Plus} title="Zoom in (+)" onClick={() => zoom(STEP)} />
      <Button look="quiet" icon={Maximize} title="Show all (0)" onClick={fit} />
    </div>
  );
}

/** Beside the pointer, on whichever side of the canvas has more room. */
export function CanvasTip({ at, within, children }: { at: Point; within: HTMLElement; children: ReactNode }) {
  const { clientWidth: width, clientHeight: height } = within;
  const across = at.x < width / 2 ? { left: at.x + 14 } : { right: width - at.x + 14 };
  const down = at.y < height / 2 ? { top: at.y + 14 } : { bottom: height - at.y + 14 };
  return (
    <div className="canvas-tip" role="tooltip" style={{ ...across, ...down }}>
      {children}
    </div>
  );
}
