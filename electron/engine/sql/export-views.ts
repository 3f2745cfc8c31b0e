import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { ExportedView, View } from '../../../shared/contract/sql.ts';
import { messageOf, Refusal } from '../../../shared/errors.ts';
import { deliverFiles } from '../deliver-files.ts';
import { quoteName, quoteText } from '../duckdb/quote.ts';
import type { Library } from '../library/library.ts';
import { snowflakeScript } from './snowflake-script.ts';
import { listViews } from './views.ts';

const SCRIPT = 'load-into-snowflake.sql';

const fileOf = ({ name }: View) => `${name}.parquet`;

/** JSON goes as plain text, which every reader of Parquet takes alike. */
const queryOf = ({ name, columns }: View) =>
  `select ${columns.map((own) => `${quoteName(own.name)}${own.type === 'json' ? '::varchar' : ''} as ${quoteName(own.name)}`)} from ${quoteName(name)}`;

export async function exportViews(
  { db, paths }: Library,
  { folder, overwrite }: { folder: string; overwrite: boolean },
  signal?: AbortSignal,
) {
  const views = await listViews(db);
  const names = [...views.map(fileOf), SCRIPT];
  const taken = names.find((name) => existsSync(join(folder, name)));
  if (taken && !overwrite)
    throw new Refusal(`${join(folder, taken)} exists. Name another folder, or give --overwrite.`);
  const unwritable = (error: unknown) => {
    throw new Refusal(`${folder} cannot be written (${messageOf(error)}). Name another folder.`);
  };
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch(unwritable);

  // DuckDB may write only here.
  const staged = await mkdtemp(join(paths.staging, 'export-'));
  try {
    // One transaction, so that the files agree with each other even during an import.
    const exported = await db.transaction(async (own) => {
      const written: ExportedView[] = [];
      for (const view of views) {
        signal?.throwIfAborted();
        const copy = `copy (${queryOf(view)}) to ${quoteText(join(staged, fileOf(view)))} (compression snappy)`;
        const [rows = 0] = await own.values(z.number(), copy);
        written.push({ view: view.name, path: join(folder, fileOf(view)), rows });
      }
      return written;
    }, signal);
    await writeFile(
      join(staged, SCRIPT),
      snowflakeScript(views, (view) => join(folder, fileOf(view))),
    );
    for (const name of names) await chmod(join(staged, name), 0o600);
    await deliverFiles(names.map((name) => [join(staged, name), join(folder, name)])).catch(unwritable);
    return { views: exported, script: join(folder, SCRIPT) };
  } finally {
    await rm(staged, { recursive: true, force: true });
  }
}
