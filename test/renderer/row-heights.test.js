import { expect, test } from 'vitest';
import { RowHeights, rescaled } from '../../renderer/ui/row-heights.ts';

test('two million rows fit an element, and the scroll bar reaches each end exactly', () => {
  const heights = new RowHeights(22);
  heights.count = 2_000_000;
  heights.measure(5, 122);
  const { total, drawn } = heights;
  const rowAt = (scrollTop) => heights.indexAt(rescaled(scrollTop, drawn, total));

  expect(drawn).toBeLessThan(2 ** 25 / 4);
  expect([rowAt(0), rowAt(231), rowAt(232), rowAt(drawn - 1)]).toEqual([0, 5, 6, 1_999_999]);
  expect(rowAt(rescaled(heights.topOf(1_234_567) + 1, total, drawn))).toBe(1_234_567);
});
