import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut, NODE } from '../../../renderer/graph/layout.ts';

/** Each node's parents are among the nodes before it. */
const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 150, size: 'max' })
  .map((picks) => picks.map((own, node) => (node === 0 ? [] : own.map((pick) => pick % node))));

function overlaps({ places }) {
  const sorted = places.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return sorted
    .slice(1)
    .filter(({ x, y }, at) =>
      x === sorted[at].x ? y - sorted[at].y < NODE.height : x - sorted[at].x < NODE.width,
    );
}

test('every node has a place of its own, within bounds and right of its parents', () => {
  fc.assert(
    fc.property(graphs, (parents) => {
      const layout = layOut(parents);
      const isMisplaced = ({ x, y }, node) =>
        y < 0 ||
        y + NODE.height > layout.height ||
        x + NODE.width > layout.width ||
        parents[node].some((parent) => layout.places[parent].x >= x);
      expect(overlaps(layout)).toEqual([]);
      expect(layout.places.filter(isMisplaced)).toEqual([]);
    }),
  );
});

test('crossed chains come out level', () => {
  const { places } = layOut([[], [], [], [2], [1], [0]]);
  expect([3, 4, 5].map((node) => places[node].y)).toEqual([2, 1, 0].map((node) => places[node].y));
});

test('thousands of siblings are folded into a wide shape', () => {
  const layout = layOut([[], ...Array.from({ length: 6000 }, () => [0])]);
  expect(layout.width).toBeGreaterThan(2 * layout.height);
  expect(overlaps(layout)).toEqual([]);
});

test('a very long chain and a cycle are laid out too', () => {
  const chain = Array.from({ length: 20_000 }, (_, node) => (node === 0 ? [] : [node - 1]));
  expect(layOut(chain).columns).toHaveLength(20_000);
  expect(overlaps(layOut([[2], [0], [1], [2]]))).toEqual([]);
});
