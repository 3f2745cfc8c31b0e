// For what leaves the machine: hides the values in SQL and settings. Every line break is kept.
// Credentials were hidden when the text was indexed.

import type { Change } from '../../../shared/contract/failures.ts';
import { MASK } from './mask.ts';

export const blot = (text: string) => text.replace(/\S(?:.*\S)?/g, MASK);

const NUMBER = String.raw`(?<![\w$.])(?:0x[\da-f]+|\d*\.?\d+(?:e[+-]?\d+)?)[a-z]{0,2}(?![\w])`;
const JINJA = String.raw`\{\{[\s\S]{0,2000}?\}\}|\{%[\s\S]{0,2000}?%\}`;

/** Quoted text, which runs to the end if it is never closed. */
const quoted = (quote: string, inside: string[]) =>
  `${quote}(?:${[...inside, `${quote}${quote}`, `[^${quote}]`].join('|')})*(?:${quote}|$)`;

const PYTHON_LITERAL =
  /(\bdbt\.(?:ref|source)\(\s*(?:["'][\w.]+["'][\s,]*){1,2}\))|#(.*)|("""|'''|"|')((?:\\[\s\S]|[^\\])*?)(\3|$)/g;

/** A Python model's strings and comments. dbt requires its function to have this name. */
const withoutPythonText = (code: string) =>
  /^[ \t]*def model\s*\(/m.test(code)
    ? code.replace(
        PYTHON_LITERAL,
        (_, kept, comment, quote, inside, end) =>
          kept ?? (quote ? quote + blot(inside) + end : `#${blot(comment)}`),
      )
    : code;

const PLAIN_BACKSLASH = /^(?:postgres|duckdb|trino|athena|sqlserver|fabric|synapse|oracle)$/;
const ESCAPING_BACKSLASH = /^(?:snowflake|redshift|clickhouse|bigquery|databricks|spark)$/;
/** For other adapters, text in double quotes may be a string. */
const hasNamesInQuotes = (adapter: string) =>
  PLAIN_BACKSLASH.test(adapter) || /^(?:snowflake|redshift|clickhouse)$/.test(adapter);

/** Where `\'` may or may not end a string, what follows may be one. */
function escapesOf(adapter: string): string[] {
  if (PLAIN_BACKSLASH.test(adapter)) return [];
  return [...(ESCAPING_BACKSLASH.test(adapter) ? [] : [String.raw`\\['"][\s\S]*`]), String.raw`\\[\s\S]`];
}

/** Strings, numbers and comments. In Jinja, the names in `ref`, `source` and `var` stay. */
export function maskedSql(sql: string, adapter: string | null, isJinja = false): string {
  const namesInQuotes = !isJinja && hasNamesInQuotes(adapter ?? '');
  const inside = [...(isJinja ? [JINJA] : []), ...escapesOf(adapter ?? '')];
  const name = String.raw`\s*["'][\w.]+["']\s*`;
  const kept = [
    String.raw`\x60[^\x60\n]*\x60`,
    ...(namesInQuotes ? ['"[^"\\n]*"'] : []),
    ...(isJinja
      ? [String.raw`\b(?:ref|source)\(${name}(?:,${name})?\)`, String.raw`\b(?:env_)?var\(${name}`]
      : []),
    // Without a known adapter, only what is part of a dotted name is known to be no string.
    String.raw`"[\w$]+"(?=\.)|(?<=\.)"[\w$]+"`,
  ];
  const hidden = [
    String.raw`--.*|\/\*[\s\S]*?(?:\*\/|$)|\{#[\s\S]*?#\}`,
    ...(adapter === 'snowflake' ? [String.raw`\/\/.*`] : []),
    ...(adapter === 'bigquery' ? [String.raw`#.*|'''[\s\S]*?'''|"""[\s\S]*?"""`] : []),
    String.raw`(?<!\w)\$(?<tag>[a-z_]*)\$[\s\S]*?(?:\$\k<tag>\$|$)`,
    String.raw`\be${quoted("'", [String.raw`\\[\s\S]`])}`,
    quoted("'", inside),
    quoted('"', inside),
    NUMBER,
  ];
  return withoutPythonText(sql).replace(
    new RegExp(`(${kept.join('|')})|${hidden.join('|')}`, 'gi'),
    (token, isKept) => {
      if (isKept) return token;
      const open = /^(?:e?['"]|--|\/[/*]|\{?#|\$\w*\$)/i.exec(token)?.[0] ?? '';
      const close = (open && /(?:['"]|\*\/|#\}|\$\$)$/.exec(token.slice(open.length))?.[0]) || '';
      return open + blot(token.slice(open.length, token.length - close.length)) + close;
    },
  );
}

/** Lines of `key: value`, of which the keys stay. */
export const maskedSettings = (text: string): string =>
  text.replace(/^([ \t]*(?:- )?(?:[+\w.[\]-]+:(?= |$))?)(.*)/gm, (_, key, value) => key + blot(value));

/** Inline YAML or JSON, of which the keys stay. */
export const maskedYaml = (text: string): string =>
  text.replace(
    /((?<=^\s*|[{,]\s*)(?:"\w+"|'\w+'|[a-z_]\w*)\s*:(?=[\s"'[{]|(?<=":)))|"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^\s{}[\],][^{}[\],\n]*/gi,
    (_, key) => key ?? `"${MASK}"`,
  );

/** Settings that name dbt's own choices or the warehouse's objects, never a value from a row. */
const STRUCTURAL =
  /^(?:command|select|exclude|selector|macro|threads|full-refresh|empty|fail-fast|relation|materialized|enabled|database|schema|alias|tags|unique_key|incremental_strategy|on_schema_change|strategy|updated_at|check_cols|hard_deletes|severity)(?:\[\])?: /;

/** One side of a change between two runs. */
export function maskedAspect(
  { aspect, name }: Pick<Change, 'aspect' | 'name'>,
  text: string,
  adapter: string | null,
) {
  if (aspect === 'version') return text;
  if (aspect === 'vars' || (aspect === 'file' && /\.ya?ml$/.test(name))) return maskedSettings(text);
  if (aspect === 'config' || aspect === 'arguments')
    return text.replace(/.+/g, (line) => (STRUCTURAL.test(line) ? line : maskedSettings(line)));
  return maskedSql(text, adapter, aspect !== 'compiled' && aspect !== 'sent');
}
