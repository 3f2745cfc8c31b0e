// No Jinja is run here. These handle the two calls whose output is known without running anything.

const CONFIG_CALL = /\{\{-?\s*config\s*\((?:'[^']*'|"[^"]*"|[^'"])*?\)\s*-?\}\}/g;
const REF_CALL = /\{\{\s*ref\s*\(\s*(?:(['"])\w+\1\s*,\s*)?(['"])(?<name>\w+)\2\s*\)\s*\}\}/g;

export const withoutConfigCalls = (code: string): string =>
  code.replace(/\{#.*?#\}/gs, '').replace(CONFIG_CALL, '');

/** The SQL of code that calls only `config` and `ref`; undefined for any other Jinja. */
export function renderRefs(
  code: string,
  relationOf: (name: string) => string | undefined,
): string | undefined {
  const sql = withoutConfigCalls(code).replace(
    REF_CALL,
    (call, ...rest) => relationOf(rest.at(-1).name) ?? call,
  );
  return /\{[{%]/.test(sql) ? undefined : sql;
}
