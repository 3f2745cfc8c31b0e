// Hooks, operations and `run_query` can change a table behind its materialization's back. Only the log tells.

import { reach } from '../../../../../shared/graph.ts';
import { codeOnly } from '../../sql-text.ts';
import { kindOf } from '../steps.ts';
import type { Manifest, Upstream } from './manifests.ts';

const ON_ROWS = String.raw`(?:insert(?:\s+\w+){0,2}|merge|copy)\s+into|update|delete\s+from|truncate(?:\s+table)?`;
const ON_TABLE = String.raw`(?:create|drop|alter)\s+(?:\w+\s+){0,3}?(?:table|view)`;
const HEAD = String.raw`\b(?:(${ON_ROWS})|(${ON_TABLE}))\s+(?:if\s+(?:not\s+)?exists\s+)?`;
const PART = String.raw`(?:"[^"]*"|[\w$]+)`;
const CHANGE = new RegExp(String.raw`${HEAD}(${PART}(?:\.${PART})*)`, 'dgi');

/** Keys, tags and clustering leave the rows alone. */
const ALTERS_ROWS =
  /^\s*(rename|swap|(add|drop)\s+(?!constraint|primary|foreign|unique|search)|[^;]*\btype\b)/i;

/** For DuckDB: a wide net for statements that change one of these nodes' tables. */
export function changePattern(nodes: Upstream[]): string {
  const names = new Set(nodes.map(({ relationPath }) => relationPath.at(-1)?.replace(/\W/g, '.')));
  return String.raw`(?i)${HEAD}(?:${PART}\.)*"?(?:${[...names].join('|')})(?:\W|$)`;
}

/** PostgreSQL passes a change of rows through a view of one relation. Gives the tables that it may reach. */
export function tablesBeneath(manifests: Manifest[]): (table: string) => string[] {
  const beneath = new Map<string, Set<string>>();
  for (const manifest of manifests) {
    for (const { table, materialized, parents } of manifest.values()) {
      const parent = materialized === 'view' && parents.length === 1 && manifest.get(parents[0] ?? '');
      if (parent) beneath.set(table, (beneath.get(table) ?? new Set<string>()).add(parent.table));
    }
  }
  return (table) => [...reach([table], (view) => [...(beneath.get(view) ?? [])])];
}

export interface Change {
  path: string[];
  isOnRows: boolean;
  /** Whether a materialization sends such a statement to the table of its own node. */
  isUsualFor(node: Upstream): boolean;
}

export function changesIn(sql: string, adapter: string | null): Change[] {
  const code = codeOnly(sql, adapter);
  return [...code.matchAll(CHANGE)].flatMap(({ 1: onRows, 2: onTable = '', indices }) => {
    const [from, to] = indices?.[3] ?? [];
    const rest = code.slice(to);
    if (/^alter/i.test(onTable) && !ALTERS_ROWS.test(rest)) return [];
    const parts = sql.slice(from, to).match(new RegExp(PART, 'g')) ?? [];
    const isLoad = !/^(update|merge)/i.test(onRows ?? '') && !/^[^;]*\b(where|select)\b/i.test(rest);
    return {
      path: parts.map((part) => part.replaceAll('"', '')),
      isOnRows: Boolean(onRows),
      isUsualFor({ resourceType, config }) {
        // The build of any other node undoes its pre-hooks.
        const hooks = [config['post-hook'], resourceType === 'snapshot' && config['pre-hook']];
        if (!onRows || !hooks.some((own) => own && own.length > 0)) return true;
        return resourceType === 'seed' ? isLoad : kindOf(code) === 'merge';
      },
    };
  });
}
