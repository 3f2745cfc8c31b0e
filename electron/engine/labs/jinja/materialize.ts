// Builds a view, a table or an incremental table between its hooks, with the outcome that dbt has on DuckDB.

import type { LabModel } from '../../../../shared/contract/jinja-lab.ts';
import { quoteName } from '../../duckdb/quote.ts';
import { fail, refuse } from '../../jinja/errors.ts';
import { str } from '../../jinja/text.ts';
import { isTrue } from '../../jinja/values.ts';
import type { Compiler } from './compile-model.ts';
import { hooksOf } from './config.ts';
import { isMachinery } from './context/dbt-names.ts';
import { addRows, STAGED } from './incremental.ts';
import type { ParsedModel } from './manifest.ts';
import { dictAt } from './properties.ts';
import { checkUnquoted } from './quoting.ts';
import { sqlName, type Warehouse } from './warehouse.ts';

const SHOWN_ROWS = 20;
const LONGEST_CELL = 200;
const CHANGES_THE_BUILD = ['sql_header', 'indexes', 'incremental_predicates', 'predicates'];

function checkBuildable({ config }: ParsedModel, { invocation: { macros, project } }: Compiler): void {
  const kind = str(config.get('materialized') ?? '');
  if (macros.materializationIn) refuse(`the materialization in ${macros.materializationIn}`);
  for (const { name, file } of macros.all.values())
    if (file.package === project.name && isMachinery(name))
      refuse(`a model while ${file.path} replaces dbt's macro ${name}`);
  if (/^(external|table_function|materialized_view|seed|snapshot|test|unit|clone|function)$/.test(kind))
    refuse(`the materialization ${kind}`);
  if (!/^(view|table|incremental)$/.test(kind))
    fail(`No materialization '${kind}' was found for adapter ${project.target.type}!`);
  if (kind === 'incremental' && config.get('incremental_strategy') === 'microbatch')
    refuse('the incremental strategy microbatch');
  if (isTrue(dictAt(config, 'contract').get('enforced') ?? null)) refuse('an enforced contract');
  for (const key of CHANGES_THE_BUILD) if (isTrue(config.get(key) ?? null)) refuse(`the config ${key}`);
}

/** Returns what was done, in words. */
export async function materialize(model: ParsedModel, sql: string, compiler: Compiler): Promise<string> {
  checkBuildable(model, compiler);
  checkUnquoted(model.address, compiler.invocation.project.quoting);
  const { warehouse } = compiler;
  const context = compiler.contextFor(model, 'run');
  async function runHooks(kind: 'pre-hook' | 'post-hook', inTransaction: boolean) {
    for (const hook of hooksOf(model.config, kind)) {
      const rendered =
        hook.inTransaction === inTransaction && (await context.renderText(hook.sql, kind, false)).trim();
      if (rendered) await compiler.send(model, rendered);
    }
  }
  const { address } = model;
  const type = model.config.get('materialized') === 'view' ? 'view' : 'table';
  const [target, before, isIncremental] = [
    sqlName(address),
    (await warehouse.find(address))?.type,
    await compiler.isIncremental(model),
  ];

  await runHooks('pre-hook', false);
  await warehouse.query('begin');
  await runHooks('pre-hook', true);
  if (isIncremental) {
    await warehouse.query(`create temporary table ${STAGED} as (\n${sql}\n)`);
    await addRows(model, warehouse);
  } else {
    // The old one stays until the new one is made, since the model may read it.
    await warehouse.query(`create ${type} ${sqlName({ ...address, identifier: STAGED })} as (\n${sql}\n)`);
    if (before) await warehouse.query(`drop ${before} if exists ${target}`);
    await warehouse.query(
      `alter ${type} ${sqlName({ ...address, identifier: STAGED })} rename to ${quoteName(address.identifier ?? '')}`,
    );
  }
  await runHooks('post-hook', true);
  await warehouse.query('commit');
  (await warehouse.listing(address)).set(address.identifier?.toLowerCase() ?? '', { ...address, type });
  await runHooks('post-hook', false);
  return isIncremental
    ? 'Its rows were added to the table that exists.'
    : `The ${type} was ${before ? 'replaced' : 'created'}.`;
}

/** Null if a view fails only when it is read, which is no error of dbt's. */
export async function firstRows(
  { address }: ParsedModel,
  warehouse: Warehouse,
): Promise<LabModel['execute']['table']> {
  try {
    const { names, rows } = await warehouse.query(
      `select left(columns(*)::varchar, ${LONGEST_CELL}) as '\\0' from ${sqlName(address)} limit ${SHOWN_ROWS}`,
    );
    const count = await warehouse.query(`select count(*) from ${sqlName(address)}`);
    return { columns: names, rows: rows as (string | null)[][], total: Number(count.rows[0]?.[0]) };
  } catch {
    return null;
  }
}
