// Jinja's tags, as a tree. Nothing is ever rendered.

import { type Expression, NOTHING, TagReader, type Token } from './expression.ts';

export interface Branch {
  /** Null for `else`. */
  test: Expression | null;
  line: number;
  body: Statement[];
}

export type Statement =
  | { type: 'output'; value: Expression }
  | { type: 'do'; value: Expression }
  | { type: 'set'; names: string[]; value: Expression }
  | { type: 'if'; branches: Branch[] }
  | { type: 'for'; names: string[]; value: Expression; body: Statement[] }
  /** `{% set name %}`, whose value is the text of its body. */
  | { type: 'capture'; names: string[]; body: Statement[] }
  /** The head of a macro or test, which reads like a call. */
  | { type: 'signature'; value: Expression };

const OPENING = /\{([{%#])([-+]?)/g;
const TOKEN =
  /\s*(?:([-+]?(?:%\}|\}\}))|("[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*')|(\d+(?:\.\d+)?)|(\w+)|(\*\*|\/\/|[=!<>]=|\S))/sy;
const END_OF_RAW = /\{%[-+]?\s*endraw\s*[-+]?%\}/g;
const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\n': '',
  '\\': '\\',
  '"': '"',
  "'": "'",
};

const unquoted = (literal: string) =>
  literal
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|([0-7]{1,3})|(.))/gis, (whole, wide, byte, octal, letter) =>
      letter
        ? (ESCAPES[letter] ?? whole)
        : String.fromCharCode(parseInt(wide ?? byte ?? octal, octal ? 8 : 16)),
    );

type Piece = { text: string } | { sign: string; tokens: Token[]; line: number };

function* piecesOf(code: string): Generator<Piece> {
  let [at, counted, line] = [0, 0, 1];
  const lineAt = (offset: number) => {
    for (; counted < offset; counted++) if (code[counted] === '\n') line++;
    return line;
  };
  const find = (pattern: RegExp) => {
    pattern.lastIndex = at;
    return pattern.exec(code);
  };
  let trimsNext = false;
  for (let opening = find(OPENING); opening; opening = find(OPENING)) {
    const [whole, sign = '', trim] = opening;
    const text = trimsNext ? code.slice(at, opening.index).trimStart() : code.slice(at, opening.index);
    yield { text: trim === '-' ? text.trimEnd() : text };
    at = opening.index + whole.length;
    if (sign === '#') {
      const end = code.indexOf('#}', at);
      at = end < 0 ? code.length : end + 2;
      continue;
    }
    const tag = { sign, tokens: [] as Token[], line: lineAt(at) };
    let braces = 0;
    for (let token = find(TOKEN); token; token = find(TOKEN)) {
      const [spaced, closing, literal, number, name, other] = token;
      // Inside a dictionary, `}}` closes braces and not the tag.
      const isBrace = closing === '}}' && braces > 0;
      at += spaced.length - Number(isBrace);
      trimsNext = closing?.[0] === '-';
      if (closing && !isBrace) break;
      const text = literal ? unquoted(literal) : (number ?? name ?? other ?? '}');
      const kind = literal ? 'text' : number ? 'number' : name ? 'name' : 'sign';
      if (kind === 'sign') braces += Number(text === '{') - Number(text === '}');
      tag.tokens.push({ kind, text, line: lineAt(at) });
    }
    if (sign === '%' && tag.tokens[0]?.text === 'raw') at = find(END_OF_RAW)?.index ?? code.length;
    else yield tag;
  }
  yield { text: code.slice(at) };
}

export function readTemplate(code: string): Statement[] {
  const top: Statement[] = [];
  const open: { statement: Statement; body: Statement[] }[] = [];
  for (const piece of piecesOf(code.replaceAll('\r\n', '\n'))) {
    const block = open.at(-1);
    const add = (statement: Statement, body?: Statement[]) => {
      (block?.body ?? top).push(statement);
      if (body) open.push({ statement, body });
    };
    if ('text' in piece) {
      if (piece.text) add({ type: 'output', value: { type: 'text', text: piece.text } });
      continue;
    }
    const reader = new TagReader(piece.tokens);
    const word = piece.sign === '%' ? reader.next()?.text : 'print';
    const body: Statement[] = [];
    const branch = () => ({ test: word === 'else' ? null : reader.expression(), line: piece.line, body });

    if (word === 'print') add({ type: 'output', value: reader.expression() });
    else if (word === 'do' || word === 'call') add({ type: 'do', value: reader.expression() });
    else if (word === 'macro' || word === 'test') add({ type: 'signature', value: reader.expression() });
    else if (word === 'if') add({ type: 'if', branches: [branch()] }, body);
    else if ((word === 'elif' || word === 'else') && block?.statement.type === 'if') {
      block.statement.branches.push(branch());
      block.body = body;
    } else if (word === 'for') {
      const names = reader.names();
      add({ type: 'for', names, value: reader.take('in') ? reader.expression() : NOTHING, body }, body);
    } else if (word === 'set') {
      const names = reader.names();
      if (reader.take('=')) add({ type: 'set', names, value: reader.expression() });
      else add({ type: 'capture', names, body }, body);
    } else if (word === 'endif' || word === 'endfor' || word === 'endset') open.pop();
  }
  return top;
}
