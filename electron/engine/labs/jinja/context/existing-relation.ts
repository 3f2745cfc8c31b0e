import { fail, refuse } from '../../../jinja/errors.ts';
import type { Project } from '../project.ts';
import { checkUnquoted } from '../quoting.ts';
import type { Warehouse } from '../warehouse.ts';
import { type Address, PARTS, Relation } from './relations.ts';

const dotted = (address: Address) => PARTS.flatMap((part) => address[part] ?? []).join('.');

/** What `adapter.get_relation` and `load_relation` give. */
export async function existingRelation(
  warehouse: Warehouse,
  { target, quoting }: Project,
  address: Address,
): Promise<Relation | null> {
  const isDuckdb = target.type === 'duckdb';
  if (address.schema === null) fail("'NoneType' object has no attribute 'lower'\nThe schema is None.");
  if (address.identifier === null) refuse('looking for a relation without an identifier');
  // dbt-duckdb then looks in a database that is named "none".
  if (address.database === null && target.database !== null)
    return isDuckdb ? null : refuse(`looking for a relation without a database on ${target.type}`);
  checkUnquoted(address, quoting);
  const found = await warehouse.find(
    isDuckdb ? { ...address, identifier: address.identifier.replace(/^"+|"+$/g, '') } : address,
  );
  if (!found) return null;
  if (isDuckdb && dotted(found) !== dotted(address))
    fail(
      `The name ${dotted(address)} differs in case or quotes from ${dotted(found)}, which dbt does not take for a match.`,
    );
  // dbt quotes all of one that it listed, and follows the project for one that this command built.
  if (Object.values(quoting).includes(false))
    refuse('looking up a relation while "quoting" turns quotes off');
  return new Relation({ ...address, quoting: {} }, target.type, found.type);
}
