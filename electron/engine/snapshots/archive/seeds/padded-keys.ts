import { listOf, type SnapshotConfig } from '../../../../../shared/snapshots/config.ts';
import { columnMentions, plainColumn, sameName } from '../../../../../shared/snapshots/expression.ts';
import { WHOLE } from '../../translate/postgres-scales.ts';
import { UnknownRows } from './unknown-rows.ts';

export interface PaddedColumn {
  name: string;
  /** In words. */
  kind: string;
}

/** dbt hashes the text of the key and of `updated_at`. A checked column is only compared, but an expression may spell it. */
export function refusePaddedKey(config: SnapshotConfig, paddedColumns: PaddedColumn[]): void {
  const checked = listOf(config.check_cols).filter((sql) => !plainColumn(sql));
  const spelled = [...listOf(config.unique_key), ...listOf(config.updated_at), ...checked];
  // A frame has the exact text of a whole numeric, which an expression does not use.
  const misspells = ({ name, kind }: PaddedColumn, sql: string) =>
    !(kind === WHOLE && plainColumn(sql)) && columnMentions(sql).some((one) => sameName(one, name));
  const padded = paddedColumns.find((column) => spelled.some((sql) => misspells(column, sql)));
  if (padded)
    throw new UnknownRows(
      `With \`${padded.name}\`, the config uses the text of ${padded.kind}, which Runback does not translate.`,
    );
}
