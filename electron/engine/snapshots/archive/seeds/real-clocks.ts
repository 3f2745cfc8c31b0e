import type { TableExport } from '../../../../../shared/contract/table-check.ts';
import { Refusal } from '../../../../../shared/errors.ts';
import { quoteName } from '../../../duckdb/quote.ts';
import { Sandbox } from '../../../scratch/sandbox.ts';
import { loadTableFiles } from '../../../tables/load.ts';
import { findColumn } from '../../check/columns.ts';

export interface ClockSearch extends TableExport {
  /** The names of the table's from and to columns. */
  timeColumns: string[];
  /** While each run was executing the snapshot, in UTC. */
  windows: [from: string, to: string][];
}

/** The warehouse's clock and dbt's need not agree exactly. */
const SKEW = 'INTERVAL 2 SECOND';

/** For each window, the first two instants in it at which the real table opened or closed rows. */
export async function findRealClocks({
  paths,
  answers,
  timeColumns,
  windows,
}: ClockSearch): Promise<string[][]> {
  const sandbox = await Sandbox.open((connection) =>
    loadTableFiles(connection, 'exported', paths, { ...answers, timeColumns }),
  );
  try {
    const columns = await sandbox.columns('FROM exported');
    const instants = timeColumns.map((name) => {
      const column = findColumn(columns, name);
      if (!column) throw new Refusal(`The export has no column ${name}. Export the whole snapshot table.`);
      return `SELECT ${quoteName(column.name)}::TIMESTAMP AS instant FROM exported`;
    });
    await sandbox.run(`CREATE TABLE instants AS ${instants.join(' UNION ')}`);
    const clocks = [];
    for (const window of windows) {
      const found = await sandbox.rows<{ clock: string }>(
        `SELECT instant::VARCHAR AS clock FROM instants
         WHERE instant BETWEEN $1::TIMESTAMP - ${SKEW} AND $2::TIMESTAMP + ${SKEW} LIMIT 2`,
        window,
      );
      clocks.push(found.map(({ clock }) => clock));
    }
    return clocks;
  } finally {
    sandbox.close();
  }
}
