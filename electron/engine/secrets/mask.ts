import { hasSecretCue } from './cues.ts';
import { DEBUG_BLOCK, DEBUG_BLOCK_FIELD, LINES_AFTER_TIME, SHAPES } from './patterns.ts';
import { JINJA_WANTED, JSON_REFUSED, keepsLines, PLACEHOLDER, SHAPES_IN_IDS } from './pinned-patterns.ts';

export const MASK = '••••••';

/** Hides credentials in everything that is indexed, shown or exported, and remembers whether it found any. */
export class Masker {
  found = false;
  readonly #shapes: typeof SHAPES;

  constructor(shapes = SHAPES) {
    this.#shapes = shapes;
  }

  text(text: string): string {
    return this.#mayHoldSecret(text) ? this.#shapes.secrets.reduce(this.#hide, text) : text;
  }

  logMessage(message: string): string {
    if (message.startsWith('  ')) return this.text(this.#hide(message, this.#shapes.debugFields.line));
    if (message.includes('Debugging connection'))
      return this.text(this.#hide(message, this.#shapes.debugFields.inBlock));
    return this.text(message);
  }

  /** As `logMessage`, for text that still has the lines' times in front. */
  logFile(text: string): string {
    const blocks = text.replace(DEBUG_BLOCK, (block) => this.#hide(block, DEBUG_BLOCK_FIELD));
    return this.text(LINES_AFTER_TIME.reduce(this.#hide, blocks));
  }

  /** JSON text of a value, with its strings masked, and strings and numbers whole where their key names a secret. */
  json(value: unknown): string {
    const plain = JSON.stringify(value);
    return this.#mayHoldSecret(plain) ? JSON.stringify(this.#deep('', value)) : plain;
  }

  #mayHoldSecret(text: string): boolean {
    return hasSecretCue(text) && this.#shapes.hints.every((hint) => hint.test(text));
  }

  #deep(key: string, value: unknown, isSecret = this.#shapes.name.test(key)): unknown {
    if (isSecret && (typeof value === 'number' || (typeof value === 'string' && !PLACEHOLDER.test(value)))) {
      this.found = true;
      return MASK;
    }
    if (typeof value === 'string') return this.text(value);
    // A seed's column may well be called `password`; its type is no secret.
    if (value === null || typeof value !== 'object' || key === 'column_types') return value;
    if (Array.isArray(value))
      return value.map((item) => this.#deep(key, item, this.#shapes.listName.test(key)));
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.#deep(name, item)]));
  }

  readonly #hide = (text: string, pattern: RegExp): string =>
    text.replace(pattern, (match, kept: string, secret: string) => {
      const hidden = keepsLines(pattern) ? secret.replace(/(?<=^ *(?:- )?)(?!- )\S.*/gm, MASK) : MASK;
      if (PLACEHOLDER.test(secret) || secret === hidden) return match;
      this.found = true;
      return kept + hidden;
    });
}

/** A log message as library format 1 masked it. It may still hold a secret, and is only ever hashed. */
export const maskedAsInFormat1 = (message: string): string =>
  new Masker(SHAPES_IN_IDS.log).logMessage(message);

const HARMLESS_TOKEN = new RegExp(`(?=${JINJA_WANTED}|${JSON_REFUSED}) (['"])((?:(?!\\1).)+)`, 'gi');

/** Library format 1 derived run ids from text in which these words were masked too. */
export const asMaskedForIds = (masked: string): string =>
  masked.replace(HARMLESS_TOKEN, (match, quote, word) =>
    PLACEHOLDER.test(word) ? match : ` ${quote}${MASK}`,
  );

export function holdsSecret(text: string): boolean {
  const masker = new Masker();
  masker.text(text);
  return masker.found;
}
