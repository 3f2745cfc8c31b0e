export const MASK = '••••••';

const SECRET_WORD =
  'password|passwd|passphrase|pwd|secret|token|credentials?|(?:private|secret|api|access|master|account|encryption)[_-]?key|key_id';
const SECRET_NAME = new RegExp(`(?:${SECRET_WORD})$`, 'i');

/** Most text holds nothing, and this one pass says so. */
const MAY_HOLD_SECRET =
  /passw|passphrase|pwd|secret|token|credential|(?:private|api|access|master|account|encryption)[ _-]?key|key_id|identified by|:\/\/|bearer |akia|asia|dapi|gh[pousr]_|xox|sig=/i;

/** Not secrets: absent values, and code that fetches a secret from elsewhere. */
const isPlaceholder = (value: string) => /^(none|null|true|false|\*+|)$|^\{[{%]|^\$\{/i.test(value);

/** Each pattern's first group is kept and its second is the secret. */
const SECRET_PATTERNS = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)((?:[^-]|-(?!----)){0,20000})/g,
  // password = 'x', "token": "x", AWS_SECRET_KEY='x', SECRET 'x', identified by 'x'
  new RegExp(
    `((?:(?:${SECRET_WORD})["']?\\s{0,40}(?:=>|[=:])|\\b(?:password|secret|key_id|credentials|identified by)\\b)\\s{0,40}')((?:[^'\\\\\\n]|\\\\.|''){1,8000})`,
    'gi',
  ),
  new RegExp(`((?:${SECRET_WORD})["']?\\s{0,40}(?:=>|[=:])\\s{0,40}")((?:[^"\\\\\\n]|\\\\.){1,8000})`, 'gi'),
  // The same inside a JSON or Python string: \"token\": \"x\"
  new RegExp(`((?:${SECRET_WORD})\\\\["']\\s{0,40}:\\s{0,40}\\\\["'])([^\\\\\\n]{1,8000})`, 'gi'),
  // YAML, also inline as in --vars '{password: x}'
  new RegExp(
    `((?:${SECRET_WORD}): {1,40})([^\\s"'{\\[|>,}][^\\s,}'"]{0,8000})(?= {0,40}(?:[,}'"#]|$))`,
    'gim',
  ),
  // Connection strings, URLs and shell variables; `a.token=b.token` is a join.
  new RegExp(
    `((?:${SECRET_WORD}|\\bsig)=)(?![a-z_]\\w{0,60}\\.\\w{0,60}(?:${SECRET_WORD})\\b)([^\\s"'&;,)\\\\]{1,8000})`,
    'gi',
  ),
  /(:\/\/[^\s:/@]{1,200}:)([^\s@/]{1,500})(?=@)/g,
  /(\bBearer )([\w.~+/=-]{16,8000})/g,
  /()\b((?:AKIA|ASIA)[A-Z0-9]{16}|dapi[0-9a-f]{32}|gh[pousr]_\w{36,255}|xox[abprs]-[\w-]{10,255})\b/g,
];

/** `dbt debug` prints who connects and where to: one line each in dbt Core, one JSON block in dbt 2.0. */
const CONNECTION_FIELD =
  'account|user|host|server|http_path|oauth_client_id|client_id|tenant_id|keyfile|private_key_path|impersonate_service_account|proxy_host';
const CORE_DEBUG_LINE = new RegExp(`^( {2}(?:${CONNECTION_FIELD}): )(.+)$`, 'g');
const CORE_DEBUG_LINE_IN_FILE = new RegExp(
  `((?:[\\])]: |\\d\\d:\\d\\d:\\d\\d  ) {2}(?:${CONNECTION_FIELD}): )(.+)`,
  'g',
);
const FUSION_DEBUG_BLOCK = /Debugging connection.*(?:\n {2}.*){0,80}/g;
const FUSION_DEBUG_FIELD = new RegExp(`("(?:${CONNECTION_FIELD})": ")([^"\\n]+)`, 'g');

/** Hides credentials in everything that is indexed, shown or exported, and remembers whether it found any. */
export class Masker {
  found = false;

  text(text: string): string {
    return MAY_HOLD_SECRET.test(text) ? SECRET_PATTERNS.reduce(this.#hide, text) : text;
  }

  logMessage(message: string): string {
    if (message.startsWith('  ')) return this.text(this.#hide(message, CORE_DEBUG_LINE));
    if (message.includes('Debugging connection')) return this.text(this.#hide(message, FUSION_DEBUG_FIELD));
    return this.text(message);
  }

  /** As `logMessage`, for text that still has the lines' times in front. */
  logFile(text: string): string {
    const blocks = text.replace(FUSION_DEBUG_BLOCK, (block) => this.#hide(block, FUSION_DEBUG_FIELD));
    return this.text(this.#hide(blocks, CORE_DEBUG_LINE_IN_FILE));
  }

  /** JSON text of a value, with its strings masked, and whole where their key names a secret. */
  json(value: unknown): string {
    const plain = JSON.stringify(value);
    return MAY_HOLD_SECRET.test(plain) ? JSON.stringify(this.#deep('', value)) : plain;
  }

  #deep(key: string, value: unknown): unknown {
    if (typeof value === 'string') {
      if (!SECRET_NAME.test(key) || isPlaceholder(value)) return this.text(value);
      this.found = true;
      return MASK;
    }
    // A seed's column may well be called `password`; its type is no secret.
    if (value === null || typeof value !== 'object' || key === 'column_types') return value;
    if (Array.isArray(value)) return value.map((item) => this.#deep('', item));
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.#deep(name, item)]));
  }

  readonly #hide = (text: string, pattern: RegExp): string =>
    text.replace(pattern, (match, kept: string, secret: string) => {
      if (isPlaceholder(secret) || secret === MASK) return match;
      this.found = true;
      return kept + MASK;
    });
}
