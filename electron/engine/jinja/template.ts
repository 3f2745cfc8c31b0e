import { fail, JinjaError } from './errors.ts';
import { TagReader } from './expression.ts';
import { piecesOf, type Tag } from './tokens.ts';
import type { Expression, Filter, Routine, Statement } from './tree.ts';

interface Template {
  /** A tag with a mistake is left out, so that the rest can still be read. */
  statements: Statement[];
  firstMistake: { message: string; line: number } | null;
}

interface Block {
  word: string;
  statement: Statement;
  body: Statement[];
  hasElse?: boolean;
}

const OTHER_BLOCKS = ['materialization', 'docs', 'block', 'autoescape'];
const OTHER_TAGS = ['import', 'from', 'include', 'extends'];

function parametersOf(reader: TagReader): Routine['parameters'] {
  let hasDefaults = false;
  reader.expect('(');
  return new Map(
    reader.items(')', () => {
      const name = reader.name();
      if (reader.take(':')) skipType(reader);
      const preset = reader.take('=') ? reader.expression() : null;
      if (hasDefaults && !preset) fail('non-default argument follows default argument');
      if (reader.sees(',') && reader.sees(')', 1)) fail("expected token 'name', got ')'");
      hasDefaults = preset !== null;
      return [name, preset];
    }),
  );
}

/** dbt lets a parameter have a type, and ignores it. */
function skipType(reader: TagReader): void {
  reader.name();
  if (reader.take('[')) reader.items(']', () => skipType(reader));
}

function filtersOf(reader: TagReader): Filter[] {
  const filters = [];
  while (reader.take('|')) filters.push(reader.filter());
  return filters;
}

const conditionOf = (reader: TagReader): Expression => reader.tuple(() => reader.condition());

function statementOf(word: string, reader: TagReader, line: number, body: Statement[]): Statement {
  switch (word) {
    case 'print':
    case 'do':
      return { type: word === 'do' ? word : 'output', value: reader.tuple(), line };
    case 'if':
      return { type: word, branches: [{ test: conditionOf(reader), line, body }], line };
    case 'for': {
      const target = reader.target();
      reader.expect('in');
      const value = conditionOf(reader);
      const test = reader.take('if') ? reader.expression() : null;
      return {
        type: word,
        target,
        value,
        test,
        isRecursive: reader.take('recursive'),
        body,
        otherwise: [],
        line,
      };
    }
    case 'set': {
      const target = reader.target();
      if (reader.take('=')) return { type: word, target, value: reader.tuple(), line };
      return { type: 'capture', target, filters: filtersOf(reader), body, line };
    }
    case 'filter':
      return { type: 'capture', target: null, filters: [reader.filter(), ...filtersOf(reader)], body, line };
    case 'with': {
      const assigned = [];
      while (!reader.isDone) {
        if (assigned.length > 0) reader.expect(',');
        const target = reader.target();
        reader.expect('=');
        assigned.push({ target, value: reader.expression() });
      }
      return { type: word, assigned, body, line };
    }
    case 'macro':
    case 'test':
      return { type: 'macro', word, name: reader.name(), parameters: parametersOf(reader), body, line };
    case 'call': {
      const parameters = reader.sees('(') ? parametersOf(reader) : new Map();
      const call = reader.expression();
      return call.type === 'call'
        ? { type: 'call-block', name: 'caller', parameters, call, body, line }
        : fail('expected call');
    }
    case 'break':
    case 'continue':
      return { type: word, line };
    default:
      if (![...OTHER_BLOCKS, ...OTHER_TAGS].includes(word)) fail(`Encountered unknown tag '${word}'.`);
      return { type: 'other', word, body, line };
  }
}

/** Between the blocks of a macro file, dbt reads only these tags. A comment there may hold any other. */
const isReadBetweenMacros = ({ sign, tokens: [first] }: Tag) =>
  sign === '%' && /^(macro|(data_)?test|materialization|(end)?(if|for))$/.test(first?.text ?? '');

export function readTemplate(code: string, linesBefore = 0, isMacroFile = false): Template {
  const template: Template = { statements: [], firstMistake: null };
  const open: Block[] = [];
  const add = (statement: Statement) => (open.at(-1)?.body ?? template.statements).push(statement);
  const note = (message: string, line: number) => {
    template.firstMistake ??= { message, line };
  };

  function readTag({ sign, tokens, line }: Tag): void {
    const reader = new TagReader(tokens, sign === '%' ? 'end of statement block' : 'end of print statement');
    const word = sign === '%' ? reader.name() : 'print';
    const block = open.at(-1);
    const body: Statement[] = [];
    if (block && word === `end${block.word}`) open.pop();
    else if (block?.statement.type === 'if' && !block.hasElse && (word === 'elif' || word === 'else')) {
      block.statement.branches.push({ test: word === 'elif' ? conditionOf(reader) : null, line, body });
      Object.assign(block, { body, hasElse: word === 'else' });
      reader.take(':');
    } else if (block?.statement.type === 'for' && !block.hasElse && word === 'else') {
      Object.assign(block, { body: block.statement.otherwise, hasElse: true });
      reader.take(':');
    } else {
      const statement = statementOf(word, reader, line, body);
      if (/^(break|continue)$/.test(word) && !open.some(({ word }) => word === 'for'))
        fail(`'${word}' outside loop`);
      add(statement);
      if (('body' in statement || word === 'if') && !OTHER_TAGS.includes(word)) {
        open.push({ word, statement, body });
        // Jinja allows Python's colon.
        reader.take(':');
      }
      if (statement.type === 'other') return;
    }
    reader.end();
  }

  for (const piece of piecesOf(code, linesBefore)) {
    const { line } = piece;
    try {
      if ('error' in piece) note(piece.error, line);
      else if ('tokens' in piece) {
        if (!isMacroFile || open.length > 0 || isReadBetweenMacros(piece)) readTag(piece);
      } else if (piece.text) add({ type: 'output', value: { type: 'constant', value: piece.text }, line });
    } catch (error) {
      if (!(error instanceof JinjaError)) throw error;
      note(error.message, line);
    }
  }
  const unclosed = open.at(-1);
  if (unclosed)
    note(`Unexpected end of template. Jinja was looking for 'end${unclosed.word}'.`, unclosed.statement.line);
  return template;
}
