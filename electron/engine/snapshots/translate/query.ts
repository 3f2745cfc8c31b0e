import type { Sandbox } from '../../scratch/sandbox.ts';
import { codeOnly } from '../sql-text.ts';
import { type BoundQuery, boundQuery } from './bound-plan.ts';
import { DIALECTS, type Dialect } from './constructs.ts';
import {
  implicitCasts,
  refuseStackedText,
  refuseTextAmongNumbers,
  withoutImplicitRounding,
} from './implicit-casts.ts';
import { clockKeyword, sessionKeyword } from './keywords.ts';
import { withFoldedNames, withPostgresNames } from './postgres-names.ts';
import { withNumericConstants, withSingleRounding } from './postgres-rounding.ts';
import { withPostgresSums } from './postgres-sums.ts';
import { withPostgresWords } from './postgres-words.ts';
import { withFixedPointConstants } from './snowflake-exponents.ts';
import { refuseIntervals } from './snowflake-intervals.ts';
import {
  parseQuery,
  printQuery,
  rewrite,
  type SyntaxNode,
  sizeOf,
  substituted,
  Untranslatable,
} from './syntax-tree.ts';
import { refuseTextArithmetic } from './text-arithmetic.ts';

export interface Setting {
  adapter: string;
  /** In place of the adapter's, for SQL whose strings, comments and paths the caller has rewritten. */
  dialect?: Dialect | undefined;
  /** SQL for the time of the run, in UTC. */
  clock: string;
  /** Leaves what has no translation to DuckDB, instead of refusing it. */
  isLenient?: boolean;
  /** The sandbox's table for a relation's path, if it has one. */
  tableFor(path: string[]): string | undefined;
}

const CLOCK_TYPES = new Map([
  ...['now', 'current_timestamp', 'get_current_timestamp', 'transaction_timestamp'].map(
    (name) => [name, 'TIMESTAMPTZ'] as const,
  ),
  ...['localtimestamp', 'current_localtimestamp', 'sysdate'].map((name) => [name, 'TIMESTAMP'] as const),
  ...['current_date', 'today'].map((name) => [name, 'DATE'] as const),
]);
const UNREPEATABLE =
  /^(random|uuid\w*|gen_random_uuid|nextval|current_time|localtime|get_current_time|current_localtime)$/;

const PLAIN_CLASSES = [
  'COLUMN_REF',
  'CONSTANT',
  'COMPARISON',
  'CONJUNCTION',
  'CASE',
  'BETWEEN',
  'STAR',
  'SUBQUERY',
  'TYPE',
];
const PLAIN_OPERATORS = /^(OPERATOR_(NOT|IS_NULL|IS_NOT_NULL|COALESCE)|COMPARE_(NOT_)?IN)$/;
const GIVES_TEXT = /^(text|concat|concat_ws|md5|replace|[lr]?trim|left|right)\(/;
/** In nodes. A template may repeat its arguments, which nested calls would multiply. */
const MOST_REPEATED = 2000;

/** Text that DuckDB would read without complaint, but with another meaning. */
function refuseFalseFriends(sql: string): void {
  const code = codeOnly(sql);
  if (code.includes('[')) throw new Untranslatable('an array or a subscript');
  if (/(?<!:):(?!:)/.test(code)) throw new Untranslatable('a path into semi-structured data');
  if (code.includes('//')) throw new Untranslatable('a // comment');
  if (/::\s*char(acter)?\b(?!\s*(\(|varying))|\bas\s+char(acter)?\s*\)/i.test(code))
    throw new Untranslatable('a cast to CHAR without a length');
  for (const { 0: found, index } of code.matchAll(/'\s+'/g)) {
    if (sql.slice(index, index + found.length).includes('\\'))
      throw new Untranslatable('a backslash in a string');
  }
}

/** A table that the setting does not have. */
export class UnknownTable extends Untranslatable {}

class Translator {
  usesClock = false;
  private readonly texts = new WeakSet<SyntaxNode>();

  constructor(
    private readonly sandbox: Sandbox,
    private readonly setting: Setting,
    private readonly dialect: Dialect | undefined,
  ) {}

  async node(node: SyntaxNode): Promise<SyntaxNode> {
    try {
      return await this.translated(node);
    } catch (error) {
      if (error instanceof Untranslatable && this.setting.isLenient) return node;
      throw error;
    }
  }

  private async translated(node: SyntaxNode): Promise<SyntaxNode> {
    if (node.type === 'BASE_TABLE') return this.table(node);
    const changed =
      (await this.clock(node)) ?? (this.dialect ? await this.construct(node, this.dialect) : node);
    if (changed !== node) changed.alias = node.alias;
    return changed;
  }

  private table(node: SyntaxNode): SyntaxNode {
    const path = node.qualified_name?.path ?? [];
    // A bare name is a CTE's.
    if (path.length < 2) return node;
    const table = this.setting.tableFor(path);
    if (!table) throw new UnknownTable(`the table ${path.join('.')}`);
    const renamed = {
      catalog_name: '',
      schema_name: '',
      table_name: table,
      qualified_name: { path: [table] },
    };
    return { ...node, ...renamed, alias: node.alias || path.at(-1) };
  }

  private async clock(node: SyntaxNode): Promise<SyntaxNode | undefined> {
    const name = clockKeyword(node) ?? node.function_name?.toLowerCase() ?? '';
    if (UNREPEATABLE.test(name)) throw new Untranslatable(`${name}(), whose result cannot be known`);
    const type = CLOCK_TYPES.get(name);
    if (!type) return undefined;
    this.usesClock = true;
    return this.fill(`${this.setting.clock}::TIMESTAMP::${type}`, []);
  }

  private async construct(node: SyntaxNode, dialect: Dialect): Promise<SyntaxNode> {
    if (node.class === 'FUNCTION' || node.class === 'WINDOW') return this.call(node, dialect);
    if (node.class === 'CAST') return this.cast(node, dialect);
    const keyword = sessionKeyword(node, this.setting.adapter);
    if (keyword) throw new Untranslatable(keyword.toUpperCase());
    if (node.sample) throw new Untranslatable('SAMPLE');
    if (node.type === 'PIVOT' || node.type === 'TABLE_FUNCTION')
      throw new Untranslatable(node.type.replace('_', ' '));
    if (node.ref_type === 'ASOF') throw new Untranslatable('ASOF JOIN');
    const isPlain =
      !node.class || PLAIN_CLASSES.includes(node.class) || PLAIN_OPERATORS.test(node.type ?? '');
    if (!isPlain) throw new Untranslatable(String(node.type).replaceAll('_', ' '));
    return node;
  }

  private async call(node: SyntaxNode, { functions }: Dialect): Promise<SyntaxNode> {
    const name = node.function_name?.toLowerCase() ?? '';
    const translation = Object.hasOwn(functions, name) ? functions[name] : undefined;
    if (translation === 'same') return node;
    const values = node.arguments?.map(({ expression }) => expression) ?? [];
    const [firstLiteral, lastLiteral] = [values[0]?.literal?.text, values.at(-1)?.literal?.text];
    const word = (firstLiteral ?? values[0]?.column_names?.join())?.toLowerCase();
    const sql = translation?.({ count: values.length, word, firstLiteral, lastLiteral });
    if (sql) return this.fill(sql, values);
    if (node.is_operator) throw new Untranslatable(`the operator ${name}`);
    throw new Untranslatable(`${translation ? 'this form of ' : ''}${name.toUpperCase()}()`);
  }

  private async cast(node: SyntaxNode, { casts, otherCast }: Dialect): Promise<SyntaxNode> {
    const name = node.type_expr?.type_name?.toLowerCase() ?? '';
    const digits = node.type_expr?.children?.map(({ literal }) => Number(literal?.text)) ?? [];
    const size = digits.length > 0 ? `(${digits.join()})` : '';
    // Warehouses accept more spellings than DuckDB, which would make NULLs of them.
    if (node.try_cast && !this.setting.isLenient) throw new Untranslatable('TRY_CAST');
    const sql = Object.hasOwn(casts, name)
      ? casts[name]?.(size, node.child?.literal?.text)
      : otherCast?.(name + size);
    if (!sql || !node.child) throw new Untranslatable(`a cast to ${name.toUpperCase()}${size}`);
    const filled = await this.fill(sql, [node.child]);
    if (filled.class === 'CAST' && node.try_cast) filled.try_cast = true;
    return filled;
  }

  private async fill(sql: string, values: SyntaxNode[]): Promise<SyntaxNode> {
    let filled = await this.expanded(sql, values);
    if (sizeOf(filled) > MOST_REPEATED) {
      const shared = await this.sharingArguments(sql, values);
      if (sizeOf(filled) - sizeOf(shared) > MOST_REPEATED) filled = shared;
    }
    const result = { ...filled };
    if (GIVES_TEXT.test(sql)) this.texts.add(result);
    return result;
  }

  private expanded(sql: string, values: SyntaxNode[]): Promise<SyntaxNode> {
    return substituted(this.sandbox, sql, values, (node) => {
      const value = node.function_name === 'text' && node.arguments?.[0]?.expression;
      return value ? this.asText(value) : node;
    });
  }

  /** Writes each argument once, outside a lambda, which could hold no subquery. A constant keeps its open type. */
  private async sharingArguments(sql: string, values: SyntaxNode[]): Promise<SyntaxNode> {
    const fields: string[] = [];
    const standIns: SyntaxNode[] = [];
    for (const [at, value] of values.entries()) {
      // The template does not name a part of a date, which is no column.
      const stays = value.literal || !sql.includes(`$${at + 1}`);
      if (!stays) fields.push(`a${at}: $${at + 2}`);
      standIns.push(stays ? value : await this.expanded(`"all arguments"['a${at}']`, []));
    }
    const body = await this.expanded(sql, standIns);
    if (fields.length === 0) return body;
    return this.expanded(`list_transform([{${fields}}], lambda "all arguments": $1)[1]`, [body, ...values]);
  }

  private asText(value: SyntaxNode): SyntaxNode | Promise<SyntaxNode> {
    return this.isText(value) || !this.dialect ? value : this.fill(this.dialect.text, [value]);
  }

  private isText(value: SyntaxNode): boolean {
    if (value.type === 'OPERATOR_COALESCE')
      return value.children?.every((part) => this.isText(part)) ?? false;
    return (
      this.texts.has(value) ||
      value.literal?.kind === 'STRING' ||
      /^(lower|upper)$/i.test(value.function_name ?? '')
    );
  }
}

/** Where a warehouse parses the same text otherwise than DuckDB. */
const READINGS = new Map([
  ['postgres', withPostgresWords],
  ['snowflake', withFixedPointConstants],
]);

async function translateQuery(
  sandbox: Sandbox,
  sql: string,
  setting: Setting,
  prepare?: (tree: SyntaxNode) => Promise<SyntaxNode>,
) {
  const dialect = setting.dialect ?? DIALECTS[setting.adapter];
  if (dialect && !setting.dialect) refuseFalseFriends(sql);
  const translator = new Translator(sandbox, setting, dialect);
  const read = await parseQuery(sandbox, sql, { keepsPlaces: true });
  const parsed = (await READINGS.get(setting.adapter)?.(read, sql)) ?? read;
  const tree = await rewrite((await prepare?.(parsed)) ?? parsed, (node) => translator.node(node));
  return { sql: await printQuery(sandbox, tree), usesClock: translator.usesClock };
}

/** A warehouse's query as DuckDB SQL over the sandbox's tables. Throws `Untranslatable`. */
export async function translate(
  sandbox: Sandbox,
  sql: string,
  setting: Setting,
): Promise<BoundQuery & { usesClock: boolean }> {
  const isPostgres = setting.adapter === 'postgres';
  const translated = isPostgres
    ? await translateQuery(sandbox, withFoldedNames(sql), setting, (tree) =>
        withPostgresNames(tree)
          .then((named) => withNumericConstants(sandbox, named))
          .then(withSingleRounding),
      )
    : await translateQuery(sandbox, sql, setting);
  // A caller with a dialect of its own sees to scales itself.
  if (setting.dialect || !DIALECTS[setting.adapter]) return translated;
  const typed = isPostgres ? await withPostgresSums(sandbox, translated.sql) : translated.sql;
  const query = await boundQuery(sandbox, typed);
  refuseStackedText(query.plan);
  if (!isPostgres) refuseIntervals(query.plan);
  const implicit = await implicitCasts(sandbox, query);
  refuseTextArithmetic(query.plan, implicit.casts, setting.adapter);
  if (!isPostgres) refuseTextAmongNumbers(query.plan, implicit);
  return { ...translated, ...(await withoutImplicitRounding(sandbox, query, implicit)) };
}

/** The same for one expression. */
export const translateValue = async (sandbox: Sandbox, sql: string, setting: Setting): Promise<string> =>
  (await translateQuery(sandbox, `SELECT ${sql}`, setting)).sql.replace(/^SELECT /, '');
