import * as z from 'zod';
import { jsonOf } from '../../../duckdb/json-of.ts';
import { quoteName } from '../../../duckdb/quote.ts';

export const Contract = jsonOf(
  z.object({
    columns: z.array(z.object({ name: z.string(), type: z.string().nullable() })),
    columnFacts: z.array(z.object({ name: z.string(), quote: z.unknown().optional() })).nullable(),
  }),
);

/** For a row of `store.definitions`. dbt only checks a view against its contract, but makes a table from it. */
export const CONTRACT = `if(materialized = 'table' and json_exists(facts, 'contract_enforced'),
  to_json({columns: columns, columnFacts: facts->'columns'}), null)`;

/** The table has the contract's order and types. dbt's check lets a scale differ, so numbers can get rounded. */
export function underContract(sql: string, { columns, columnFacts }: z.infer<typeof Contract>): string {
  const list = columns.map(({ name, type }) => {
    const column = columnFacts?.some((own) => own.name === name && own.quote) ? quoteName(name) : name;
    return `${type ? `cast(${column} as ${type.replace(/^string$/i, 'text')})` : column} as ${column}`;
  });
  return `select ${list.join(', ')} from (\n${sql}\n) as model_subq`;
}
