import { expect, test } from 'vitest';
import { TEST_LISTS } from '../../../shared/audit/lists.ts';

test.each([
  ['-P.P', 'passed'],
  ['P?NP', 'lapsed'],
  ['P?PP', 'unproven'],
  ['PP--', 'unproven'],
  ['??..', 'unproven'],
])('a test whose days read %s is counted once, as %s', (cells, list) => {
  expect(Object.keys(TEST_LISTS).filter((name) => TEST_LISTS[name][1]({ cells }))).toEqual([list]);
});
