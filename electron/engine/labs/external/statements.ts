import { type LabStep, MOST_LAB_ROWS } from '../../../../shared/contract/external-lab.ts';
import { Refusal } from '../../../../shared/errors.ts';
import { actionOf, is, spell, type Token } from '../../../../shared/external-lab/tokens.ts';
import { counted } from '../../../../shared/words.ts';
import { copyInto } from './copy.ts';
import { Cursor, shortName, unsupported } from './cursor.ts';
import { alterExternalTable, readExternalTable } from './external-tables.ts';
import { readFormat } from './file-format.ts';
import { insertInto } from './insert.ts';
import { answerOf, definingQuery, translateQuery } from './query.ts';
import { listStage, readStage } from './stages.ts';
import { alterTable, readTable, truncate } from './tables.ts';
import { type Answer, type Relation, status, type Warehouse } from './warehouse.ts';

async function readView(warehouse: Warehouse, cursor: Cursor): Promise<Relation> {
  cursor.expect('AS');
  const query = cursor.rest();
  const { columns } = await definingQuery(warehouse, query);
  return { kind: 'view', query, width: columns.length };
}

/** Takes the words for a kind of object, and gives where such objects are kept and how one is defined. */
function objectKind(warehouse: Warehouse, cursor: Cursor, verb: string) {
  const { stages, formats, relations } = warehouse;
  const kinds: [string, Map<string, object>, () => object | Promise<object>][] = [
    ['stage', stages, () => readStage(warehouse, cursor)],
    ['file format', formats, () => readFormat(cursor, formats)],
    ['external table', relations, () => readExternalTable(warehouse, cursor)],
    ['table', relations, () => readTable(warehouse, cursor)],
    ['view', relations, () => readView(warehouse, cursor)],
  ];
  const found = kinds.find(([kind]) => cursor.takes(kind.toUpperCase()));
  if (!found) throw unsupported(`${verb} ${cursor.peek()?.value ?? ''}`);
  const [kind, kept, define] = found;
  const checkKind = (name: string) =>
    kept === relations && warehouse.relation(name, kind as Relation['kind']);
  return { kind, kept, define, checkKind };
}

async function create(warehouse: Warehouse, cursor: Cursor): Promise<Answer> {
  const replaces = cursor.takes('OR REPLACE');
  ['TEMPORARY', 'TEMP', 'TRANSIENT'].some((word) => cursor.takes(word));
  if (cursor.takes('SCHEMA') || cursor.takes('DATABASE')) {
    if (replaces) throw unsupported('replacing a database or a schema');
    cursor.takes('IF NOT EXISTS');
    cursor.name();
    cursor.end();
    return status('In the lab, every database and schema exists already.');
  }
  const { kind, kept, define, checkKind } = objectKind(warehouse, cursor, 'CREATE');
  const mayExist = cursor.takes('IF NOT EXISTS');
  const name = cursor.name();
  if (kept.has(name)) {
    if (mayExist) return status(`${shortName(name)} already exists, statement succeeded.`);
    if (!replaces) throw new Refusal(`${shortName(name)} already exists. Write CREATE OR REPLACE.`);
    checkKind(name);
  }
  kept.set(name, await define());
  return status(`Created the ${kind} ${shortName(name)}.`);
}

function drop(warehouse: Warehouse, cursor: Cursor): Answer {
  const { kind, kept, checkKind } = objectKind(warehouse, cursor, 'DROP');
  const mayLack = cursor.takes('IF EXISTS');
  const name = cursor.name();
  cursor.end();
  if (kept.has(name)) checkKind(name);
  else if (!mayLack) throw new Refusal(`The ${kind} ${shortName(name)} does not exist.`);
  return status(
    kept.delete(name) ? `Dropped the ${kind} ${shortName(name)}.` : `${shortName(name)} did not exist.`,
  );
}

function alter(warehouse: Warehouse, cursor: Cursor): Promise<Answer> {
  const isExternal = cursor.takes('EXTERNAL');
  if (!cursor.takes('TABLE')) throw unsupported(`ALTER ${cursor.peek()?.value ?? ''}`);
  const name = cursor.name();
  const change =
    isExternal || warehouse.relation(name).kind === 'external table' ? alterExternalTable : alterTable;
  return change(warehouse, name, cursor);
}

/** Worksheets tend to begin with these. */
function use(cursor: Cursor): Answer {
  if (!cursor.takes('WAREHOUSE') && !cursor.takes('ROLE'))
    throw new Refusal('The lab stays in TEMP.PUBLIC. For another place, write DATABASE.SCHEMA.NAME.');
  cursor.identifier();
  cursor.end();
  return status('The lab has no roles and no warehouses, so this changes nothing.');
}

export function kindOf(tokens: Token[]): LabStep['kind'] {
  const [first] = tokens;
  const startsWith = (...words: string[]) => words.some((word) => is(first, word));
  if (first?.kind === 'action') return actionOf(first).action;
  if (startsWith('SELECT', 'WITH', '(')) return 'query';
  if (startsWith('LIST', 'LS')) return 'list';
  if (startsWith('ALTER') && tokens.some((token) => is(token, 'REFRESH'))) return 'refresh';
  return startsWith('CREATE') ? 'create' : startsWith('COPY') ? 'copy' : 'other';
}

export async function execute(warehouse: Warehouse, tokens: Token[]): Promise<Answer> {
  const cursor = new Cursor(tokens);
  const unclosed = tokens.find(({ kind }) => kind === 'unclosed');
  if (unclosed)
    throw new Refusal(
      `Syntax error: a string, name or comment that opens with ${unclosed.text[0]} is never closed.`,
    );
  if (tokens[0]?.kind === 'action') {
    const { action, path } = actionOf(tokens[0]);
    const files = counted(warehouse.bucket.change(action, path).length, 'file');
    return status(
      `${files} ${action === 'upload' ? 'arrived in' : 'left'} the bucket. Snowflake was not told.`,
    );
  }
  if (kindOf(tokens) === 'query')
    return answerOf(warehouse, await translateQuery(warehouse, tokens), MOST_LAB_ROWS);
  if (cursor.takes('LIST') || cursor.takes('LS')) return listStage(warehouse, cursor);
  if (cursor.takes('CREATE')) return create(warehouse, cursor);
  if (cursor.takes('DROP')) return drop(warehouse, cursor);
  if (cursor.takes('ALTER')) return alter(warehouse, cursor);
  if (cursor.takes('COPY INTO')) return copyInto(warehouse, cursor);
  if (cursor.takes('INSERT INTO')) return insertInto(warehouse, cursor);
  if (cursor.sees('INSERT')) throw unsupported(spell(tokens.slice(0, 2)).toUpperCase());
  if (cursor.takes('USE')) return use(cursor);
  if (cursor.takes('TRUNCATE')) return truncate(warehouse, cursor);
  if (cursor.sees('PUT'))
    throw new Refusal('PUT does not work on an external stage. In the lab, write the line -- upload: PATH');
  throw unsupported(`the statement ${spell(tokens.slice(0, 1)).toUpperCase()}`);
}
