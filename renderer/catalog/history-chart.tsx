import { useMemo } from 'react';
import type { Execution } from '../../shared/contract/catalog.ts';
import { type Surface, useCanvas } from '../graph/canvas.ts';
import { lookOfStatus } from '../graph/status-looks.ts';
import { startOf } from './history-words.ts';

export interface Measure {
  title: string;
  of(execution: Execution): number | null;
  format(value: number): string;
}

interface ChartProps {
  executions: Execution[];
  measure: Measure;
  selected: number | undefined;
  onSelect(index: number): void;
}

const [LEFT, RIGHT, TOP, BOTTOM] = [72, 16, 18, 24];
const WIDEST_SLOT = 56;

const slotOf = (width: number, count: number) => Math.min(WIDEST_SLOT, (width - LEFT - RIGHT) / count);

/** A bar for each run, in order. Failures and warnings carry a mark, and a dashed line is a change of code. */
export function HistoryChart({ executions, measure, selected, onSelect }: ChartProps) {
  const values = useMemo(() => executions.map(measure.of), [executions, measure]);
  const most = values.reduce<number>((top, value) => Math.max(top, value ?? 0), 0);

  const { canvas } = useCanvas(({ pen, width, height, colours, fontFamily }: Surface) => {
    const slot = slotOf(width, executions.length);
    const [floor, end] = [height - BOTTOM, LEFT + slot * executions.length];
    const yOf = (value: number) => floor - (value / (most || 1)) * (floor - TOP);
    const write = (
      text: string,
      x: number,
      y: number,
      align: CanvasTextAlign,
      colour = colours['text-faint'],
    ) => {
      [pen.textAlign, pen.fillStyle] = [align, colour];
      pen.fillText(text, x, y);
    };
    pen.fillStyle = colours.page;
    pen.fillRect(0, 0, width, height);
    [pen.font, pen.textBaseline] = [`11px ${fontFamily}`, 'middle'];
    for (const value of new Set([0, most])) {
      write(measure.format(value), LEFT - 8, yOf(value), 'right');
      pen.fillStyle = colours.line;
      pen.fillRect(LEFT, Math.round(yOf(value)), width - LEFT - RIGHT, 1);
    }
    const [first, last] = [executions[0], executions.at(-1)];
    if (first) write(startOf(first), LEFT, floor + 13, 'left');
    if (last && last !== first) write(startOf(last), Math.max(end, LEFT + 300), floor + 13, 'right');
    if (selected !== undefined) {
      pen.fillStyle = colours[slot < 6 ? 'accent' : 'accent-wash'];
      pen.fillRect(LEFT + selected * slot, 2, Math.max(1, slot), floor - 2);
    }

    const gap = slot < 4 ? 0 : slot * 0.2;
    const bars = executions.map((execution, at) => ({ execution, at, look: lookOfStatus(execution.status) }));
    // Where runs outnumber pixels, the failures must end up on top.
    for (const { execution, at, look } of bars.sort((a, b) => +!!a.look.isMarked - +!!b.look.isMarked)) {
      const [x, y] = [LEFT + at * slot, Math.min(floor - 2, yOf(values[at] ?? 0))];
      if (execution.changedSince) {
        pen.fillStyle = colours.accent;
        for (let dash = 4; dash < floor; dash += 6) pen.fillRect(Math.round(x), dash, 1, 3);
      }
      pen.globalAlpha = execution.when === 'after' ? 0.3 : 0.8;
      pen.fillStyle = colours[look.block];
      const left = Math.round(x + gap / 2);
      pen.fillRect(left, y, Math.max(1, Math.round(x + slot - gap / 2) - left), floor - y);
      pen.globalAlpha = 1;
      if (look.isMarked || slot >= 14) write(look.glyph, x + slot / 2, y - 8, 'center', colours[look.ink]);
    }
  });

  return (
    <canvas
      ref={canvas}
      className="catalog-chart"
      role="img"
      aria-label={`${measure.title} by run, up to ${measure.format(most)}. The table below has the figures.`}
      onClick={({ nativeEvent, currentTarget }) => {
        const at = Math.floor(
          (nativeEvent.offsetX - LEFT) / slotOf(currentTarget.clientWidth, executions.length),
        );
        if (executions[at]) onSelect(at);
      }}
    />
  );
}
