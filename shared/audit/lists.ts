// The lists behind the figures. A figure counts what its list shows, since both ask the same question.

import type { AuditRun, GridRow } from '../contract/audit.ts';

type Lists<Item> = Record<string, [title: string, has: (item: Item) => boolean]>;

export const runIdsOf = ({ runs, undated }: Record<'runs' | 'undated', { runId: string }[]>): string[] =>
  [...runs, ...undated].map(({ runId }) => runId);

/** Of the period's runs and the undated ones. */
export const RUN_LISTS = {
  matched: ["In Snowflake's history", ({ day, match }) => day !== null && match !== null],
  failed: ['Failed', ({ day, status }) => day !== null && status === 'error'],
  'failed-undated': ['Undated runs that failed', ({ day, status }) => day === null && status === 'error'],
  unfinished: ['Outcome unknown', ({ status }) => status === 'unknown'],
  nameless: ['User unknown', ({ user }) => user === null],
} satisfies Lists<AuditRun>;

/** Days on which it is known not to have simply passed. */
export const lapsesOf = ({ cells }: GridRow): number => cells.match(/[FWSND]/g)?.length ?? 0;

const alwaysPassed = ({ cells }: GridRow) => /^[.-]*P[P.]*$/.test(cells);

/** Each test is in exactly one. */
export const TEST_LISTS = {
  passed: ['Always passed', alwaysPassed],
  lapsed: ['Did not always pass', (row) => lapsesOf(row) > 0],
  unproven: ['Unknown or absent on some days', (row) => !alwaysPassed(row) && lapsesOf(row) === 0],
} satisfies Lists<GridRow>;

export const listNamed = <Item>(lists: Lists<Item>, name: string) =>
  Object.hasOwn(lists, name) ? lists[name] : undefined;
