// The masks of the text that derived run ids hash. A test pins them, so a new shape goes into patterns.ts.
// In every pattern the first group is kept and the second is hidden. Repeats are bounded, so that no text can make one slow.

export const pattern = (source: string, flags = 'gi') => new RegExp(source, flags);

export const GAP = String.raw`\s{0,40}`;

const KIND_OF_KEY = '(?:private|secret|api|access|master|symmetric|account|encryption)';
/** Follows `token` in Jinja's syntax errors: expected token 'in', got 'im'. */
export const JINJA_WANTED = String.raw`(?<=\bexpected token) '[^'\\\n]{1,40}', got `;
/** Follows `Token` where PostgreSQL refuses a piece of JSON. */
export const JSON_REFUSED = String.raw`(?<=DETAIL: {2}Token) "[^"\\\n]{1,40}" is invalid\.`;
/** How the name of a secret ends. */
export const WORD = String.raw`(?:password|passwd|passphrase|pwd|secret(?:_string)?|(?<!(?:unexpected|invalid|near) )token(?!${JINJA_WANTED}|${JSON_REFUSED})|credentials?|${KIND_OF_KEY}[_-]?key|account\.key[\w.]{0,200}|key_id|dbt_env_secret_\w{1,60})`;

/** ClickHouse's functions and engines that read another server. */
const OTHER_SERVER = String.raw`(?:postgresql|mysql|mongodb|\bremote(?:secure)?)\(`;

/** A setting of Spark or Hadoop, whose name may go on after the telling word, as with an account's host. */
const SPARK_SETTING = String.raw`\b(?:fs|spark)\.(?![\w.-]{0,200}\.(?:provider|type|enabled|endpoint)\b)[\w.-]{1,200}\.(?:secret|password|token|(?:access|account)\.key)\b[\w.-]{0,200}`;

/** Most text holds nothing, and this one pass says so. It has a piece of each word and shape. */
export const HINT = pattern(
  `k(?:en(?<=token)|ia|ey(?:_id|(?<=${KIND_OF_KEY}.?key)))|ss[wp]|pwd|cret|ntial|ied by|://|arer |asia|dapi|gh[pousr]_|xox|_pat_|glpat|ure=|basic |sig=|[ey]sql\\(|godb\\(|remote`,
  'i',
);

/** Not secrets: absent values, and code that fetches a secret from elsewhere. */
export const PLACEHOLDER = /^(?:none|null|true|false|\*+|)$|^\{[{%]|^\$\{/i;

/** The pinned shapes, for the names that end in `word`. */
export function patternsFor(word: string) {
  const assigned = `${word}["']?${GAP}(?:=>|[=:])${GAP}`;
  /** SQL that takes a secret with no equals sign. */
  const introduced = String.raw`(?<!['"])(?:${word}|identified by)\s{1,40}(?:to\s{1,40})?`;
  /** The default in Jinja's `env_var('DB_PASSWORD', 'x')`. */
  const defaulted = String.raw`var\(${GAP}["']\w{0,60}${word}["']${GAP},${GAP}(?:default${GAP}=${GAP})?`;
  const beforeQuote = `(?:${assigned}|${introduced}|${defaulted})e?`;

  /** After a dot the word ends a node's id, and the list is of its parents or children. */
  const listName = String.raw`${word}s?(?<!\.\w{0,200})`;

  /** A second, stricter pass, since URLs and some of those pieces are common. */
  const likely = pattern(
    `${word}|access\\.key|private key|identified by|://\\S{1,700}@|bearer |a[ks]ia|dapi|gh[pousr]_|xox|github_pat_|glpat-|signature=|basic |sig=|(?:s3|gcs)\\(|${OTHER_SERVER}`,
    'i',
  );

  const inLogIds = [
    /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)((?:[^-]|-(?!----)){0,20000})/g,
    pattern(String.raw`(${beforeQuote}')((?:[^'\\\n]|\\.|''){1,8000})`),
    pattern(String.raw`(${beforeQuote}")((?:[^"\\\n]|\\.){1,8000})`),
    pattern(String.raw`(${beforeQuote}\$\$)((?:[^$]|\$(?!\$)){1,8000})`),
    // Inside a JSON or Python string: \"token\": \"x\"
    pattern(String.raw`(${word}(?:\\["'])?${GAP}[=:]${GAP}\\["'])([^\\\n]{1,8000})`),
    // YAML: a line of its own, or inline as in --vars '{password: x}'
    pattern(String.raw`(^[ -]{0,40}[\w.-]{0,60}${word}: {1,40})([^\s"'{[|>#].{0,8000})`, 'gim'),
    pattern(
      String.raw`(${word}: {1,40})([^\s"'{[|>,}\\][^\s,}'"\\]{0,8000})(?= {0,40}(?:[,}'"#\\]|$))`,
      'gim',
    ),
    // Connection strings, URLs and shell variables; `a.token=b.token` is a join, and `credentials=(` opens a list.
    pattern(
      String.raw`((?:${word}|\bsig|-signature)=)(?!(?:\w{1,60}\.)?(?:\w{1,60}_)?${word}\b|\$\$|(?<=credentials=)\(\w{1,60}=)([^\s"'&;,)\\]{1,8000})`,
    ),
    pattern(
      String.raw`(\b(?:create|alter)\s[^;]{0,30}user\s[^;]{0,500}?password${GAP}=${GAP})([^\s'"$;]{1,500})`,
    ),
    // A URL's password may hold / and @; digits and a slash are a port.
    /(:\/\/[^\s:/@]{0,200}:)(?!\d{1,5}\/)([^\s'"]{1,500})(?=@)/g,
    /(https?:\/\/)([\w-]{16,500})(?=@)/g,
    /(\bBearer |Authorization["']?: ["']?Basic )([\w.~+/=-]{16,8000})/g,
    /()\b((?:AKIA|ASIA)[A-Z0-9]{16}|dapi[0-9a-f]{32}|(?:gh[pousr]_|github_pat_|glpat-)[\w-]{20,255}|xox[abprs]-[\w-]{10,255})\b/g,
  ];

  /** The lines below a name in YAML: a block after `|` or `>`, or a list of plain values. */
  const yamlLines = pattern(
    String.raw`(${listName}:(?: {1,40}[|>][-+\d]{0,2} {0,40}\r?\n| {0,40}\r?\n(?= {0,200}- (?!["']?\{)(?:(?!: ).){0,8000}[^:\r\n]$)))` +
      String.raw`((?<indent> {1,200}(?![ -])| {0,200}-).{1,8000}(?:[\r\n]{1,40}\k<indent>.{1,8000}){0,500})`,
    'gim',
  );

  const inArtifactIds = [
    // dbt-clickhouse writes s3('url', 'key id', 'secret'). The id is the only cue, so this comes before it is hidden.
    pattern(
      String.raw`(\b(?:AKIA|ASIA)[A-Z0-9]{16}\\?["']${GAP},${GAP}\\?["'])([A-Za-z0-9/+]{40})(?=\\?["'])`,
      'g',
    ),
    // Other stores' key ids have no such shape. Without a key, the third argument lists columns and has spaces.
    pattern(
      String.raw`(\b(?:s3|gcs)\(${GAP}'[^'\n]{1,2000}'${GAP},${GAP}'[^'\s]{1,200}'${GAP},${GAP}')([^'\s]{8,200})(?=')`,
    ),
    // The password is the fourth or the fifth argument, after the user.
    ...[3, 4].map((before) =>
      pattern(
        String.raw`(${OTHER_SERVER}(?=${GAP}')(?:${GAP}(?:'[^'\n]{0,500}'|[\w.\x60]{1,500})${GAP},){${before}}${GAP}')((?:[^'\\\n]|\\.|''){1,8000})`,
      ),
    ),
    // In a connection string, a password may hold what ends a value elsewhere. ODBC puts it in braces.
    pattern(
      String.raw`((?:password|passwd|pwd)=)(\{(?:[^}\n]|\}\}){1,500}\}(?=[;'"]|$)|(?:[^\s"';\\=]{1,500}?[,&)][^\s"';\\=]{0,500}[^\s"';\\=,)])(?=[\s;'"]|$))`,
    ),
    // T-SQL's N'x' and Python's r"x".
    pattern(String.raw`(${beforeQuote}[nrb]')((?:[^'\n]|''){1,8000})`),
    pattern(String.raw`(${assigned}(?:[rb]?"{3}|[rb]"))([^"\n]{1,8000})`),
    ...inLogIds,
    yamlLines,
    // A number in JSON, and a list in brackets.
    pattern(String.raw`(${word}\\?["']${GAP}:${GAP})(-?\d[\d.]{0,200})(?=[\s,}\\]|$)`),
    pattern(
      String.raw`(${listName}(?:\\?["'])?(?:: {0,40}\[(?![\s{])|${GAP}[=:]${GAP}\[${GAP}(?=\\?["'](?!\{))))((?:"[^"\n]{0,500}"|'[^'\n]{0,500}'|[^\]]){1,8000})`,
    ),
    // SQL inside a string, as `execute immediate` takes it, has its quotes doubled.
    pattern(String.raw`(${beforeQuote}'')([^'\s,;)|][^'\n]{0,8000})(?='')`),
    // dbt records a command line without its quotes, so a value may run up to the next flag.
    pattern(
      String.raw`(${word}: {1,40})(?<=--(?:vars|args)[ =][^\n]{0,2000})([^\s"'{[|>,}\\].{0,8000}?)(?= --?[a-z]|[,}'"\\]|$)`,
      'gim',
    ),
    // Python's os.environ["PASSWORD"] = "x" and os.getenv("PASSWORD", "x")
    pattern(
      String.raw`((?:${word}["']\]${GAP}=|(?:getenv|environ\.get)\(${GAP}["']\w{0,60}${word}["']${GAP},(?:${GAP}default${GAP}=)?)${GAP}["'])([^"'\n]{1,8000})`,
    ),
    // ClickHouse's and MySQL's identified with sha256_password by 'x'
    pattern(String.raw`(password\s{1,40}by\s{1,40}')((?:[^'\n]|''){1,8000})`),
    // A connection string that was typed with spaces.
    pattern(String.raw`(\S; {0,3}(?:password|pwd) {1,3}= {0,3})([^\s;'"][^\n;'"]{0,500})`),
    pattern(String.raw`(authorization["']?: ["']?(?:token|bearer|basic) )([\w.~+/=-]{8,8000})`),
    pattern(
      String.raw`(${SPARK_SETTING}(?:["'\x60]?${GAP}=${GAP}["'\x60]?|["']${GAP}[,:]?${GAP}["']))([^\s"'\x60;\\]{1,8000})`,
    ),
    // Spark's options, whose names are strings: options ('password' 'x') and .option("password", "x")
    pattern(
      String.raw`((?:[(,]${GAP}["'][\w.]{0,60}${word}["'] {1,40}|\.option\(["'][\w.]{0,60}${word}["'],${GAP})["'])([^"'\\\n]{1,8000})`,
    ),
    // dbt prints a profile's value that should have been text, such as a password of digits, and does not name its field.
    /(Credentials in profile .{1,300}? invalid: )([^\s'"].{0,8000}?)(?= is not (?:valid under any|of type 'string'))/g,
  ];

  return {
    inLogIds,
    inArtifactIds,
    likely,
    name: pattern(`${word}$`, 'i'),
    listName: pattern(`${listName}$`, 'i'),
  };
}

/** Whether a pattern hides a block of YAML, into which errors point by line. */
export const keepsLines = ({ source }: RegExp): boolean => source.includes('(?<indent>');

/** `dbt debug` prints who connects and where to: one line each in dbt Core, one JSON block in dbt 2.0. */
export const DEBUG_FIELD =
  'account|user|host|server|http_path|oauth_client_id|client_id|tenant_id|keyfile|private_key_path|impersonate_service_account|proxy_host';

export const debugFields = (field: string) => ({
  line: pattern(`^( {2}(?:${field}): )(.+)$`, 'g'),
  inBlock: pattern(String.raw`("(?:${field})": ")([^"\n]+)`, 'g'),
});

const { inLogIds, inArtifactIds, likely, name, listName } = patternsFor(WORD);
const maskingWith = (secrets: RegExp[]) => ({
  hints: [HINT, likely],
  secrets,
  name,
  listName,
  debugFields: debugFields(DEBUG_FIELD),
});

export const SHAPES_IN_IDS = { log: maskingWith(inLogIds), artifact: maskingWith(inArtifactIds) };
