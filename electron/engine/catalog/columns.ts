import type { CatalogColumn, WarehouseTable } from '../../../shared/contract/catalog.ts';
import { asList, asObject, asText, asTexts, type JsonObject } from '../artifacts/lenient.ts';
import type { Library } from '../library/library.ts';
import { nearestOf } from './outcomes.ts';

export interface Documented {
  name: string;
  type: string | null;
  description: string | null;
}

interface Cataloged {
  columns: { name: string; type: string | null; comment?: string }[];
  facts: Omit<WarehouseTable, 'from'>;
}

/** The node's entry in the nearest catalog.json of its project and target that has one. */
export async function catalogedTable(library: Library, runId: string, uniqueId: string) {
  const entries = 'from store.catalog join store.run_contents using (content_id) where unique_id = $uniqueId';
  const runIds = await library.db.list<string>('run_id', entries, { uniqueId });
  const from = await nearestOf(library, runId, runIds);
  if (!from) return undefined;
  const [table] = await library.db.list<Cataloged>(
    '{columns: columns, facts: facts}',
    `${entries} and run_id = $runId`,
    { uniqueId, runId: from.runId },
  );
  return table && { columns: table.columns, warehouse: { from, ...table.facts } };
}

const unquoted = (name: string) => name.replace(/^(["`])(.*)\1$/s, '$2');

/** Warehouses change the case of names, so a name fits in any case unless another fits exactly. */
export function columnFinder<Column extends { name: string }>(columns: Column[]) {
  const exact = new Map(columns.map((column) => [unquoted(column.name), column]));
  const loose = new Map(columns.map((column) => [unquoted(column.name).toLowerCase(), column]));
  return (name: string) => exact.get(unquoted(name)) ?? loose.get(unquoted(name).toLowerCase());
}

/** The table's columns in its own order, then those that only the project's YAML has. */
export function columnsOf(
  documented: Documented[],
  facts: unknown,
  cataloged: Cataloged['columns'] | undefined,
): CatalogColumn[] {
  const factsOf = new Map(asList(facts).map((own) => [asObject(own).name, asObject(own)]));
  const inTable = columnFinder(cataloged ?? []);
  const documentation = new Map(documented.map((column) => [inTable(column.name) ?? column, column]));
  const described = (column: Documented | undefined) => {
    const own: JsonObject = factsOf.get(column?.name) ?? {};
    return {
      declaredType: column?.type ?? null,
      description: column?.description ?? null,
      tags: asTexts(own.tags),
      meta: own.meta ? asObject(own.meta) : null,
      constraints: asList(own.constraints).map(asObject),
    };
  };
  return [
    ...(cataloged ?? []).map((column) => ({
      ...described(documentation.get(column)),
      name: column.name,
      type: column.type,
      comment: asText(column.comment),
      isMissing: false,
    })),
    ...documented
      .filter(({ name }) => !inTable(name))
      .map((column) => ({
        ...described(column),
        name: column.name,
        type: null,
        comment: null,
        isMissing: cataloged !== undefined,
      })),
  ];
}
