import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { childrenOf, type Graph, reach } from '../../shared/graph.ts';
import { onKeys } from '../ui/keys.ts';
import { type Camera, centreOf, fitted, nodeAt, revealing, type Size, zoomed } from './camera.ts';
import { type Surface, useCanvas } from './canvas.ts';
import { drawGraph } from './draw.ts';
import { EdgeLayer } from './edge-layer.ts';
import { type Point, useGestures } from './gestures.ts';
import type { Layout } from './layout.ts';
import { type NodeLook, type View, viewOf } from './view.ts';
import { CanvasTip, ZoomControls, zoomKeys } from './zoom-controls.tsx';

export interface Diagram {
  layout: Layout;
  labels: string[];
  notes?: string[];
}

interface GraphViewProps {
  label: string;
  graph: Graph;
  diagram: Diagram;
  /** Draws every edge, and traces the selected node up and down. */
  isLineage?: boolean;
  /** Asked once a paint, for a function that is asked for each node in view. */
  looks(): (node: number) => NodeLook;
  /** For looks that change too often to pass through React. */
  subscribe?(repaint: () => void): () => void;
  selected: string | undefined;
  onSelect(id: string | null): void;
  onOpen(id: string): void;
  tip(id: string): ReactNode;
}

/** A graph to pan and zoom. The arrow keys walk it: left to a parent, right to a child, up and down a column. */
export function GraphView({
  label,
  graph,
  diagram,
  isLineage = false,
  looks,
  subscribe,
  selected: selectedId,
  onSelect,
  onOpen,
  tip,
}: GraphViewProps) {
  const { ids, parents } = graph;
  const shape = useMemo(() => ({ children: childrenOf(parents), ...diagram }), [parents, diagram]);
  const { layout } = shape;
  const selected = selectedId && ids.includes(selectedId) ? ids.indexOf(selectedId) : undefined;
  const trace = useMemo(() => {
    if (!isLineage || selected === undefined) return undefined;
    const along = (links: number[][]) => reach([selected], (node) => links[node] ?? []);
    return { above: along(parents), below: along(shape.children) };
  }, [isLineage, selected, parents, shape]);
  const [edgeLayer] = useState(() => new EdgeLayer());
  useEffect(() => edgeLayer.stop, [edgeLayer]);
  const [hover, setHover] = useState<{ id: string; at: Point }>();
  /** Until the user moves it, the camera fits the graph to whatever size the canvas has. */
  const moved = useRef<{ layout: typeof layout; camera: Camera }>(null);
  const drawn = useRef<{ inputs: unknown[]; view: View; looks?: NodeLook[] }>(null);

  const size = (): Size => ({
    width: canvas.current?.clientWidth ?? 0,
    height: canvas.current?.clientHeight ?? 0,
  });
  const ownCamera = () => (moved.current?.layout === layout ? moved.current.camera : undefined);
  const camera = () => ownCamera() ?? fitted(layout, size());

  const { canvas, repaint } = useCanvas((surface: Surface) => {
    const scene = { ...shape, parents, selected, trace, lookOf: looks() };
    const inputs = [layout, selected, surface, ownCamera()];
    if (!drawn.current || inputs.some((input, at) => input !== drawn.current?.inputs[at])) {
      drawn.current = { inputs, view: viewOf(scene, ownCamera() ?? fitted(layout, surface), surface) };
    }
    const { view, looks: before } = drawn.current;
    const now = view.visible.map(({ node }) => scene.lookOf(node));
    drawn.current.looks = now;
    // Close up, most frames of play change nothing that is in view.
    if (!before || now.some((look, at) => look !== before[at]))
      drawGraph(
        surface,
        view,
        scene,
        isLineage ? () => edgeLayer.draw(surface, view, layout, redraw) : undefined,
      );
  });
  function redraw() {
    drawn.current = null;
    repaint();
  }
  useEffect(() => subscribe?.(repaint), [subscribe, repaint]);

  function move(to: Camera | null) {
    moved.current = to && { layout, camera: to };
    setHover(undefined);
    repaint();
  }
  const pan = ({ x, y }: Point) => move({ ...camera(), x: camera().x + x, y: camera().y + y });
  const zoomAbout = (factor: number, at: Point) =>
    move(zoomed(camera(), factor, at, fitted(layout, size()).scale * 0.8));
  const selectedPlace = layout.places[selected ?? -1];
  const zoomable = {
    zoom: (factor: number) =>
      zoomAbout(
        factor,
        selectedPlace
          ? centreOf(layout, selectedPlace, camera())
          : { x: size().width / 2, y: size().height / 2 },
      ),
    fit: () => move(null),
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new selection moves the camera
  useEffect(() => {
    const own = ownCamera();
    if (own && selectedPlace) move(revealing(layout, own, selectedPlace, size()));
  }, [selectedPlace]);

  const idAt = (at: Point) => ids[nodeAt(layout, camera(), at) ?? -1];
  const pointer = useGestures(canvas, {
    onDrag: pan,
    onPan: pan,
    onZoom: zoomAbout,
    onClick: (at) => onSelect(idAt(at) ?? null),
    onDoubleClick(at) {
      const id = idAt(at);
      if (id) onOpen(id);
    },
    onHover(at) {
      const id = at && idAt(at);
      setHover(at && id ? { id, at } : undefined);
    },
  });

  const walk = (next: (node: number) => number | undefined) => () => {
    const id = ids[(selected === undefined ? layout.columns[0]?.[0] : next(selected)) ?? -1];
    if (id) onSelect(id);
  };
  const nearest = (relatives: number[][]) => (node: number) => {
    const apart = (other: number) => Math.abs((layout.places[other]?.y ?? 0) - (selectedPlace?.y ?? 0));
    return relatives[node]?.toSorted((a, b) => apart(a) - apart(b))[0];
  };
  const beside = (step: number) => (node: number) => {
    const all = layout.columns.flat();
    return all[all.indexOf(node) + step];
  };

  return (
    <div className="canvas-frame">
      {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: it takes the arrow keys itself */}
      <canvas
        ref={canvas}
        role="application"
        aria-label={label}
        tabIndex={0}
        style={{ cursor: hover ? 'pointer' : 'grab' }}
        onKeyDown={onKeys({
          ...zoomKeys(zoomable),
          ArrowLeft: walk(nearest(parents)),
          ArrowRight: walk(nearest(shape.children)),
          ArrowUp: walk(beside(-1)),
          ArrowDown: walk(beside(1)),
          Enter: () => selectedId && onOpen(selectedId),
          Escape: () => onSelect(null),
        })}
        {...pointer}
      />
      <div className="canvas-corner">
        <ZoomControls {...zoomable} />
      </div>
      {hover && canvas.current && (
        <CanvasTip at={hover.at} within={canvas.current}>
          {tip(hover.id)}
        </CanvasTip>
      )}
    </div>
  );
}
