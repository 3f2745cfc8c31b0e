import { parseDocument } from 'yaml';

function linesOf(value: unknown, path: string): string[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object') return [`${path}: ${value}`];
  if (Array.isArray(value)) return value.flatMap((item) => linesOf(item, `${path}[]`));
  return Object.entries(value)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([key, item]) => linesOf(item, path ? `${path}.${key}` : key));
}

/** One line for each setting, in order. Empty ones are left out, since each version of dbt adds some. */
export const settingsText = (settings: unknown): string => linesOf(settings, '').join('\n');

/** The same for `--vars`, which is YAML. */
export function varsText(vars: string): string {
  const document = parseDocument(vars);
  return document.errors.length > 0 || /[&*]\w/.test(vars) ? vars : settingsText(document.toJS());
}
