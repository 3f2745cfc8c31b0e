import type { Camera } from './camera.ts';
import { type Colour, fillClipped, type Surface } from './canvas.ts';
import type { Point } from './gestures.ts';
import { type Layout, NODE, ROW } from './layout.ts';

/** Below this scale a name cannot be read, and a node is a plain block. */
const LEGIBLE = 0.5;
/** More edges than this in view are a haze, and only the selected node's are drawn. */
const MOST_EDGES = 250;
const MOST_MARKS = 200;

export interface NodeLook {
  ink: Colour;
  fill: Colour;
  /** Of the block that stands for it from afar. */
  block: Colour;
  /** Tells it apart without colour. */
  glyph: string;
  isDashed?: boolean;
  /** Keeps its glyph however far out the view is. */
  isMarked?: boolean;
}

export interface Scene {
  layout: Layout;
  parents: number[][];
  labels: string[];
  lookOf(node: number): NodeLook;
  selected: number | undefined;
}

type Box = Point & { node: number };

function strokeEdges({ pen }: Surface, edges: [Box, Box][], scale: number, colour: string, width: number) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  const middle = (NODE.height / 2) * scale;
  for (const [parent, child] of edges) {
    const [from, to] = [parent.x + NODE.width * scale, child.x];
    const bend = Math.min((to - from) / 2, 40 * scale);
    pen.beginPath();
    pen.moveTo(from, parent.y + middle);
    pen.bezierCurveTo(from + bend, parent.y + middle, to - bend, child.y + middle, to, child.y + middle);
    pen.stroke();
  }
}

/** Everything that depends on the camera alone, so that a change of looks need not work it out again. */
export function viewOf(
  { layout, parents, selected }: Omit<Scene, 'lookOf' | 'labels'>,
  camera: Camera,
  surface: Surface,
) {
  const { scale } = camera;
  const boxes = layout.places.map(({ x, y }, node) => ({
    node,
    x: Math.round(x * scale + camera.x),
    y: Math.round(y * scale + camera.y),
  }));
  const isInView = ({ x, y }: Box) =>
    x < surface.width && y < surface.height && x + NODE.width * scale > 0 && y + NODE.height * scale > 0;
  const edges: [Box, Box][] = [];
  const selectedEdges: [Box, Box][] = [];
  for (const child of boxes) {
    for (const node of parents[child.node] ?? []) {
      const parent = boxes[node];
      if (!parent) continue;
      if (node === selected || child.node === selected) selectedEdges.push([parent, child]);
      else if (edges.length <= MOST_EDGES && (isInView(parent) || isInView(child)))
        edges.push([parent, child]);
    }
  }
  return {
    scale,
    visible: layout.columns
      .flat()
      .flatMap((node) => boxes[node] ?? [])
      .filter(isInView),
    edges: edges.length > MOST_EDGES ? [] : edges,
    selectedEdges,
  };
}
export type View = ReturnType<typeof viewOf>;

function drawLegible({ pen, colours, fontFamily }: Surface, { scale, visible }: View, scene: Scene) {
  const [width, height] = [Math.round(NODE.width * scale), Math.round(NODE.height * scale)];
  const size = Math.max(10, 11.5 * scale);
  pen.font = `500 ${size}px ${fontFamily}`;
  pen.lineWidth = 1;
  for (const { node, x, y } of visible) {
    const { ink, fill, block, glyph, isDashed } = scene.lookOf(node);
    pen.beginPath();
    pen.roundRect(x + 0.5, y + 0.5, width - 1, height - 1, 4 * scale);
    pen.fillStyle = colours[fill];
    pen.fill();
    pen.setLineDash(isDashed ? [3, 2] : []);
    pen.strokeStyle = colours[block];
    pen.stroke();
    pen.fillStyle = colours[ink];
    pen.textAlign = 'center';
    pen.fillText(glyph, x + size * 0.85, y + height / 2 + 0.5);
    pen.textAlign = 'left';
    fillClipped(pen, scene.labels[node] ?? '', x + size * 1.6, y + height / 2 + 0.5, width - size * 2);
  }
  pen.setLineDash([]);
}

function drawBlocks({ pen, colours, fontFamily }: Surface, { scale, visible }: View, scene: Scene) {
  const width = Math.max(1, Math.floor(NODE.width * scale));
  // Gaps of less than a pixel would come out as uneven stripes, so such rows touch.
  const height = ROW * scale < 5 ? Math.ceil(ROW * scale) : Math.floor(NODE.height * scale);
  const marked: (Box & { look: NodeLook })[] = [];
  // Faded, so that the marks stand out from thousands of blocks.
  pen.globalAlpha = 0.55;
  // Touching blocks of one look are filled as one, which spares most of thousands of calls.
  let run: (Point & { bottom: number; look: NodeLook }) | undefined;
  const fillRun = () => {
    if (!run) return;
    pen.fillStyle = colours[run.look.block];
    pen.fillRect(run.x, run.y, width, run.bottom - run.y);
  };
  for (const box of visible) {
    const look = scene.lookOf(box.node);
    if (run?.look === look && run.x === box.x && box.y <= run.bottom) run.bottom = box.y + height;
    else {
      fillRun();
      run = { x: box.x, y: box.y, bottom: box.y + height, look };
    }
    if (look.isMarked && marked.length < MOST_MARKS) marked.push({ ...box, look });
  }
  fillRun();

  pen.globalAlpha = 1;
  pen.font = `700 9px ${fontFamily}`;
  pen.textAlign = 'center';
  for (const { x, y, look } of marked) {
    pen.beginPath();
    pen.arc(x + width / 2, y + height / 2, 7, 0, 2 * Math.PI);
    pen.fillStyle = colours[look.block];
    pen.fill();
    pen.fillStyle = colours.page;
    pen.fillText(look.glyph, x + width / 2, y + height / 2 + 0.5);
  }
}

export function drawGraph(surface: Surface, view: View, scene: Scene): void {
  const { pen, colours, width, height } = surface;
  const { scale } = view;
  pen.fillStyle = colours.page;
  pen.fillRect(0, 0, width, height);
  pen.textBaseline = 'middle';
  strokeEdges(surface, view.edges, scale, colours['line-strong'], 1);
  const strokeSelected = () =>
    strokeEdges(surface, view.selectedEdges.slice(0, MOST_EDGES), scale, colours.accent, 1.5);
  if (scale >= LEGIBLE) {
    strokeSelected();
    drawLegible(surface, view, scene);
  } else {
    drawBlocks(surface, view, scene);
    strokeSelected();
  }

  const chosen = view.visible.find(({ node }) => node === scene.selected);
  if (!chosen) return;
  pen.beginPath();
  pen.roundRect(chosen.x - 2, chosen.y - 2, NODE.width * scale + 4, NODE.height * scale + 4, 6 * scale);
  pen.strokeStyle = colours.accent;
  pen.lineWidth = 2;
  pen.stroke();
}
