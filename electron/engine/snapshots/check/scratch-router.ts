import { os, type } from '@orpc/server';
import type { CheckSettings, Key, KeyPage, TableExport } from '../../../../shared/contract/table-check.ts';
import { Refusal } from '../../../../shared/errors.ts';
import { CheckedTable, glanceAtExport } from './checked-table.ts';

let latest: CheckedTable | undefined;

function checked(checkId: string): CheckedTable {
  if (latest?.report.checkId === checkId) return latest;
  throw new Refusal('This table is no longer loaded. Check it again.');
}

export const tableCheckScratch = {
  glance: os.input(type<TableExport>()).handler(({ input }) => glanceAtExport(input)),
  run: os.input(type<TableExport & { settings: CheckSettings }>()).handler(async ({ input }) => {
    latest?.close();
    latest = undefined;
    latest = await CheckedTable.check(input, input.settings);
    return latest.report;
  }),
  keys: os.input(type<KeyPage>()).handler(({ input }) => checked(input.checkId).keys(input)),
  versions: os
    .input(type<{ checkId: string; key: Key }>())
    .handler(({ input }) => checked(input.checkId).versions(input.key)),
};
