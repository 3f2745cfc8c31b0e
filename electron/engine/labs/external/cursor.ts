import { Refusal } from '../../../../shared/errors.ts';
import { is, spell, type Token } from '../../../../shared/external-lab/tokens.ts';
import { quoteName } from '../../duckdb/quote.ts';

/** The session's database and schema, which complete a short name. */
const HOME = ['TEMP', 'PUBLIC'];

export const fullName = (parts: string[]): string =>
  [...HOME.slice(0, Math.max(0, 3 - parts.length)), ...parts].join('.');

/** As it would be typed in the session. */
export const shortName = (name: string): string =>
  name
    .replace(/^TEMP\.(PUBLIC\.)?/, '')
    .replace(/[^.]+/g, (part) => (/^[A-Z_][A-Z\d_$]*$/.test(part) ? part : quoteName(part)));

export const unsupported = (what: string): Refusal => new Refusal(`The lab does not simulate ${what}.`);

const STEPS: Record<string, number> = { '(': 1, ')': -1 };
export const depthStep = (token: Token): number => (token.kind === 'symbol' && STEPS[token.value]) || 0;

/** Reads one statement, or a part of one, from left to right. */
export class Cursor {
  readonly #tokens: Token[];
  #at = 0;

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  peek(ahead = 0): Token | undefined {
    return this.#tokens[this.#at + ahead];
  }

  sees(phrase: string): boolean {
    return phrase.split(' ').every((word, ahead) => is(this.peek(ahead), word));
  }

  takes(phrase: string): boolean {
    const isThere = this.sees(phrase);
    if (isThere) this.#at += phrase.split(' ').length;
    return isThere;
  }

  expect(phrase: string): void {
    if (!this.takes(phrase)) throw this.expected(phrase);
  }

  expected(what: string): Refusal {
    const found = this.peek();
    return new Refusal(
      `Syntax error: expected ${what}, but ${found ? `found ${found.text}` : 'the statement ends'}.`,
    );
  }

  take(what: string, ...kinds: Token['kind'][]): Token {
    const token = this.peek();
    if (!token || (kinds.length > 0 && !kinds.includes(token.kind))) throw this.expected(what);
    this.#at += 1;
    return token;
  }

  identifier(): string {
    return this.take('a name', 'word', 'quoted').value;
  }

  /** In full, as DATABASE.SCHEMA.NAME. */
  name(): string {
    const parts = [this.identifier()];
    while (this.takes('.')) parts.push(this.identifier());
    return fullName(parts);
  }

  /** The tokens before the first one outside brackets at which `stops` holds. */
  until(stops: () => boolean): Token[] {
    const from = this.#at;
    let depth = 0;
    while (this.peek() && (depth > 0 || !stops())) depth += depthStep(this.take(''));
    return this.#tokens.slice(from, this.#at);
  }

  rest(): Token[] {
    return this.until(() => false);
  }

  bracket(): Cursor {
    this.expect('(');
    const inside = this.until(() => this.sees(')'));
    this.expect(')');
    return new Cursor(inside);
  }

  /** The rest, divided at its commas. */
  items(): Cursor[] {
    const items = [];
    do items.push(new Cursor(this.until(() => this.sees(','))));
    while (this.takes(','));
    return items;
  }

  end(): void {
    if (!this.peek()) return;
    const words = spell(this.rest().slice(0, 4));
    throw new Refusal(
      `The lab does not simulate "${words}" here, or a comma or a semicolon is missing before it.`,
    );
  }
}
