// Jinja's expressions, as far as they decide what a call is given and whether it is reached.

export type Expression =
  | { type: 'text' | 'number' | 'name'; text: string }
  | { type: 'member'; of: Expression; name: string }
  | Call
  | { type: 'not'; of: Expression }
  | { type: 'binary'; operator: string; left: Expression; right: Expression }
  | { type: 'choice'; test: Expression; yes: Expression; no: Expression; line: number }
  | { type: 'tuple' | 'other'; parts: Expression[] };

export interface Call {
  type: 'call';
  callee: Expression;
  positional: Expression[];
  named: Map<string, Expression>;
  line: number;
}

export interface Token {
  kind: 'text' | 'number' | 'name' | 'sign';
  text: string;
  line: number;
}

/** From the loosest to the tightest. `not` binds between `and` and the comparisons. */
const LEVELS = [
  ['or'],
  ['and'],
  ['==', '!=', '<', '>', '<=', '>=', 'in', 'is', 'not'],
  ['+', '-'],
  ['~'],
  ['*', '/', '//', '%', '**'],
];
const COMPARISON = 2;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const DEEPEST = 150;

export const NOTHING: Expression = { type: 'other', parts: [] };

/** Reads the tokens of one tag. It takes any input: what it does not understand becomes `other`. */
export class TagReader {
  readonly #tokens: Token[];
  #at = 0;
  #depth = 0;

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  next(): Token | undefined {
    return this.#tokens[this.#at++];
  }

  take(word: string): boolean {
    return this.#sees(word) && Boolean(this.next());
  }

  /** The names that a `set` or `for` assigns. */
  names(): string[] {
    const names = [];
    while (this.#at < this.#tokens.length && !['=', 'in', '|'].some((word) => this.#sees(word))) {
      const token = this.next();
      if (token?.kind === 'name') names.push(token.text);
    }
    return names;
  }

  expression(): Expression {
    const yes = this.#binary(0);
    const line = this.#tokens[this.#at]?.line ?? 0;
    if (!this.take('if')) return yes;
    const test = this.#binary(0);
    return {
      type: 'choice',
      test,
      yes,
      no: this.take('else') ? this.#nested(() => this.expression()) : NOTHING,
      line,
    };
  }

  /** Gives up the rest of a tag that is nested deeply enough to exhaust the stack. */
  #nested(read: () => Expression): Expression {
    if (++this.#depth > DEEPEST) this.#at = this.#tokens.length;
    const value = read();
    this.#depth--;
    return value;
  }

  #sees(word: string, ahead = 0): boolean {
    const token = this.#tokens[this.#at + ahead];
    return token?.text === word && token.kind !== 'text';
  }

  #binary(level: number): Expression {
    const operators = LEVELS[level];
    if (!operators) return this.#suffixed();
    if (level === COMPARISON && this.take('not'))
      return { type: 'not', of: this.#nested(() => this.#binary(level)) };
    let left = this.#binary(level + 1);
    for (;;) {
      let operator = operators.find((word) => this.take(word));
      if (!operator) return left;
      if (operator === 'is' && this.take('not')) operator = '!=';
      if (operator === 'not') this.take('in');
      left = { type: 'binary', operator, left, right: this.#binary(level + 1) };
    }
  }

  #suffixed(): Expression {
    const line = this.#tokens[this.#at]?.line ?? 0;
    let value = this.#atom();
    for (;;) {
      if (this.take('.')) value = { type: 'member', of: value, name: this.next()?.text ?? '' };
      else if (this.take('(')) value = { type: 'call', callee: value, ...this.#items(')'), line };
      else if (this.take('[')) value = { type: 'other', parts: [value, ...this.#items(']').positional] };
      else if (this.take('|')) {
        // A filter is read as a method, which `format` also is.
        const callee: Expression = { type: 'member', of: value, name: `|${this.next()?.text}` };
        const given = this.take('(') ? this.#items(')') : { positional: [], named: new Map() };
        value = { type: 'call', callee, ...given, line };
      } else return value;
    }
  }

  #atom(): Expression {
    const token = this.next();
    if (!token) return NOTHING;
    if (token.kind === 'text') {
      let { text } = token;
      while (this.#tokens[this.#at]?.kind === 'text') text += this.next()?.text;
      return { type: 'text', text };
    }
    if (token.kind !== 'sign') return { type: token.kind, text: token.text };
    const closer = CLOSERS[token.text];
    if (!closer)
      return token.text === '-' ? { type: 'other', parts: [this.#nested(() => this.#atom())] } : NOTHING;
    const parts = this.#items(closer).positional;
    if (closer !== ')') return { type: 'other', parts };
    return parts.length === 1 && parts[0] ? parts[0] : { type: 'tuple', parts };
  }

  #items(closer: string): Pick<Call, 'positional' | 'named'> {
    const items = { positional: [] as Expression[], named: new Map<string, Expression>() };
    const item = () => this.#nested(() => this.expression());
    while (this.#at < this.#tokens.length && !this.take(closer)) {
      if ([',', ':', '*', '**'].some((sign) => this.take(sign))) continue;
      const name = this.#sees('=', 1) ? this.next()?.text : undefined;
      if (name !== undefined && this.take('=')) items.named.set(name, item());
      else items.positional.push(item());
    }
    return items;
  }
}
