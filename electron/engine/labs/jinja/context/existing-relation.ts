import type { LabTarget } from '../../../../../shared/contract/jinja-lab.ts';
import { fail, refuse } from '../../../jinja/errors.ts';
import type { Warehouse } from '../warehouse.ts';
import { type Address, PARTS, Relation } from './relations.ts';

const dotted = (address: Address) => PARTS.flatMap((part) => address[part] ?? []).join('.');

/** What `adapter.get_relation` and `load_relation` give. */
export async function existingRelation(
  warehouse: Warehouse,
  target: LabTarget,
  address: Address,
): Promise<Relation | null> {
  const isDuckdb = target.type === 'duckdb';
  if (address.schema === null) fail("'NoneType' object has no attribute 'lower'\nThe schema is None.");
  if (address.identifier === null) refuse('looking for a relation without an identifier');
  // dbt-duckdb then looks in a database that is named "none".
  if (address.database === null && target.database !== null)
    return isDuckdb ? null : refuse(`looking for a relation without a database on ${target.type}`);
  const found = await warehouse.find(
    isDuckdb ? { ...address, identifier: address.identifier.replace(/^"+|"+$/g, '') } : address,
  );
  if (!found) return null;
  if (isDuckdb && dotted(found) !== dotted(address))
    fail(
      `The name ${dotted(address)} differs in case or quotes from ${dotted(found)}, which dbt does not take for a match.`,
    );
  return new Relation(address, target.type, found.type);
}
