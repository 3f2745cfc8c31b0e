import { Refusal } from '../../../../shared/errors.ts';
import { is, type Token } from '../../../../shared/external-lab/tokens.ts';
import { Cursor, unsupported } from './cursor.ts';

/** A run of `NAME = value`, in which a value is a token, a dotted name or a bracket. */
export class Options {
  readonly #values = new Map<string, Token[]>();

  /** Any option that is not `known` is refused by name, as one of `owner`. */
  constructor(cursor: Cursor, owner: string, known: string) {
    while (cursor.peek()) {
      if (!is(cursor.peek(1), '=') && !is(cursor.peek(1), '=>')) cursor.end();
      const name = cursor.identifier();
      if (!known.split(' ').includes(name)) throw unsupported(`the option ${name} of ${owner}`);
      cursor.take('=');
      const first = cursor.peek();
      if (!first) throw cursor.expected(`a value for ${name}`);
      let last: Token | undefined;
      const value = cursor.until(() => {
        const goesOn = cursor.peek() === first || (!is(first, '(') && (cursor.sees('.') || is(last, '.')));
        last = cursor.peek();
        return !goesOn;
      });
      this.#values.set(name, value);
      cursor.takes(',');
    }
  }

  get names(): string[] {
    return [...this.#values.keys()];
  }

  cursor(name: string): Cursor | undefined {
    const tokens = this.#values.get(name);
    return tokens && new Cursor(tokens);
  }

  text(name: string): string | undefined {
    return this.cursor(name)?.take(`a value for ${name}`, 'string', 'word', 'quoted', 'number').value;
  }

  texts(name: string): string[] | undefined {
    const cursor = this.cursor(name);
    const tokens = (cursor?.sees('(') ? cursor.bracket() : cursor)?.rest();
    return tokens?.filter((token) => !is(token, ',')).map(({ value }) => value);
  }

  choice<Choice extends string>(name: string, ...choices: Choice[]): Choice | undefined {
    const text = this.text(name)?.toUpperCase();
    if (text === undefined || choices.includes(text as Choice)) return text as Choice | undefined;
    throw new Refusal(`The lab does not simulate ${name} = ${text}. It takes ${choices.join(', ')}.`);
  }

  flag(name: string, usual: boolean): boolean {
    const choice = this.choice(name, 'TRUE', 'FALSE');
    return choice ? choice === 'TRUE' : usual;
  }

  /** Snowflake's patterns must match the whole path. */
  pattern(): RegExp | undefined {
    const text = this.text('PATTERN');
    try {
      return text === undefined ? undefined : new RegExp(`^(?:${text})$`);
    } catch {
      throw new Refusal(
        `PATTERN '${text}' is not a regular expression. For all CSV files, write '.*[.]csv'.`,
      );
    }
  }
}
