// For what leaves the machine: hides the values in an error message. Every line break is kept.

import { JINJA_ENDING } from '../archive/paths.ts';
import {
  BATCH_SUMMARY,
  CONTRACT_FAILED,
  ERROR_HEADING,
  ERROR_TRAILER,
  RAGGED_SEED,
  RAISED_IN_SQL,
  SCHEMA_CHANGED,
  SPARK_ANALYSIS,
  SPARK_CLASS,
  sparkPlanAt,
} from '../logs/error-words.ts';
import { isErrorWord } from './error-vocabulary.ts';
import { MASK } from './mask.ts';
import { blot } from './mask-values.ts';

/** A model can raise these too, with any text. */
const PYTHONS_OWN_WORDS = [
  String.raw`NameError: name '\w+' is not defined`,
  String.raw`ModuleNotFoundError: No module named '[\w.]+'`,
  String.raw`ImportError: cannot import name '\w+' from '[\w.]+'.*`,
  String.raw`AttributeError: (?:'\w+' object|module '[\w.]+') has no attribute '\w+'`,
].join('|');

// Each of the next five patterns has what is to be hidden as its one group.

const ROWS_FOLLOW = new RegExp(
  String.raw`(?:${[
    String.raw`Row Values:|Failing row contains|Original Line:|Key \([^\n]{0,500}?\)=|DETAIL: {1,2}(?!Key \(|Failing row)`,
    String.raw`actual differs from expected:|^Test failed: \S+$|Vars supplied to \S+ =|Error parsing JSON:|duplicate key(?! value)`,
    String.raw`Bad \w+ value:|Invalid \w+(?: value)?:|Invalid Input Error:|-{30}\n|== SQL\b[^\n]{0,300}?==|\n +line \d+\n`,
    'violated by row with values:|CAST_ARGUMENT: Value cannot be cast to [\\w ()]{1,40}:|JavaScript execution error:|DB::Exception:',
    String.raw`QUERY: {2}|Uncaught exception of type '\w+' on line \d+ at position \d+ :`,
    String.raw`^ *(?!(?:${PYTHONS_OWN_WORDS})(?:\. Did you mean.*)?$)[\w.]+(?:Error|Exception):`,
  ].join('|')})([\s\S]*)`,
  'dgim',
);
const EXCERPT = /LINE \d+:([\s\S]*?(?=\n *\^)|.*)/dg;
const POINTED_AT = /^ *(?!LINE \d+:)(\S.*)(?=\n *\^)/dgm;
/** What Jinja looked for in vain, which `rates[row.code]` takes from a row. */
const MISSING_KEY =
  /(?:'dict object' has no attribute|object has no element) (.+?)(?=\. This can happen|$)/dgm;
const COMPILER_TEXT = /Compilation Error(?: in .{0,500})?\n([\s\S]*)/dg;

/** A project's own `raise_compiler_error` can say anything, so only what dbt and Jinja are known to say is kept. */
const DBTS_OWN_WORDS = new RegExp(
  [
    'is undefined|has no attribute|depends on a|Required var|Env var required|Encountered unknown tag|expected token',
    "unexpected (?:'|char|end)|takes no(?:t more than| keyword)|No (?:filter|test) named",
    'dbt (?:found|was unable to|could not|expects|encountered)|No macro named|object is not|unsupported operand',
    'Snapshot target|but it currently exists as a|Cannot seed to|has not been implemented for|incremental strategy',
    "Invalid value for 'check_cols'|in unit test fixture for|columns for unit test|cannot specify merge_|division by zero",
    "its 'columns' specification is missing|No materialization '|object has no element|Could not parse index config",
    RAGGED_SEED.source,
    CONTRACT_FAILED,
    SCHEMA_CHANGED,
  ].join('|'),
);
const CALL_STACK = new RegExp(
  String.raw`^ *> (?:in|called by) (?:<Unknown>|\w+ [\w.-]+ \(\S+\.(?:sql${JINJA_ENDING}|ya?ml|csv|py)\))$`,
);
const NAME_CUE =
  '(?:identifier|column|named?|table|view|object|schema|database|relation|function|macro|model|module|snapshot|source|stage|constraint|unique index|role|warehouse|var|doc|tag|(?:the|in) profile|target|attribute|unit[ _]test|sql_operation|fixture(?: for)?|materialization|keyword argument|access method|privilege type|column name:|namespace:|bindings:(?: :)?)';
const NAME_LIST = String.raw`'[\w.]+'(?:, (?:'[\w.]+'|\d+))*`;
const NAMES_IN_DBTS_WORDS = [
  String.raw`'[\w.]+ object'(?= has no attribute)|Accepted columns for '[\w. ]+' are: \[${NAME_LIST}\]|Searched for: ${NAME_LIST}`,
  String.raw`\(searched types '\w+' and '\w+'\)|at path \[${NAME_LIST}\]:|is not of type '\w+'|'\w+' is a required property`,
].join('|');
/** Quoted names, where the words around them say that they are names. */
const NAMED = new RegExp(
  String.raw`${NAMES_IN_DBTS_WORDS}|\b${NAME_CUE} (?:(['"\x60])[\w$.]+\1(?:, )?)+(?![\w'"])|'\w+' (?:is undefined|object)|following tags: (?:'\w+'(?: or )?)+|to be closed is '\w+'|"dbt [a-z]+"|(?<=^ *type )"\w+"(?= does not exist$)|\b\w+'(?:t|s)\b`,
  'gim',
);
/** A project hook's number, where dbt's own words around it say so. */
const HOOK_NAME = String.raw`^ *\w+\.on-run-(?:start|end)\.\d+ failed, error:|\b(?:in|called by) operation \w+-on-run-(?:start|end)-\d+(?= \(\S*dbt_project\.yml\))`;
const HARMLESS_FIGURES = String.raw`\b\d{6} \(\w{5}\)|SQLSTATE: \w{5}\b|query_id=\d{8}_\d{6}_\w+|\b(?:line|position|pos) \d+|\d+ checks? failed|SUCCESS \(\d+\/\d+\)|\[\d+:\d+\]|\(\S+\.(?:sql|ya?ml|csv|py)\)|compiled \w+ at .*`;
const FIGURES = new RegExp(String.raw`(${HOOK_NAME}|${HARMLESS_FIGURES})|(?<![a-z_\d])\d[\d.:-]*`, 'gim');

const RUN_OF_MASKS = new RegExp(`${MASK}(?:[ .:/@-]${MASK})+`, 'g');

type Span = [start: number, end: number];

const spansOf = (message: string, pattern: RegExp): Span[] =>
  [...message.matchAll(pattern)].map(({ indices }) => indices?.[1] as Span);

/**
 * Warehouses quote the value that they choked on, and do not escape quotes in it,
 * so it runs from the first quote that opens no name to the last such quote.
 */
function quotedSpans(message: string): Span[] {
  const withoutNames = message.replace(NAMED, (name) => '_'.repeat(name.length));
  const first = withoutNames.search(/['"]/);
  if (first < 0) return [];
  const last = Math.max(withoutNames.lastIndexOf("'"), withoutNames.lastIndexOf('"'));
  // A quote inside a word closes nothing.
  return [[first + 1, last > first && !/\w/.test(message[last + 1] ?? '') ? last : message.length]];
}

/** What a Postgres function raises has no cue but the line below it, so it runs from dbt's heading to that line. */
function raisedSpans(message: string): Span[] {
  const end = [...message.matchAll(new RegExp(RAISED_IN_SQL, 'gm'))].at(-1)?.index;
  if (end === undefined) return [];
  const heading = /Database Error(?: in .*)?\n|failed, error:\n|adapter: \w+ error: /.exec(
    message.slice(0, end),
  );
  return [[heading ? heading.index + heading[0].length : 0, end]];
}

/** Classes whose text is about names alone. */
const SPARK_NAMING =
  /^(?:UNRESOLVED_(?:COLUMN|FIELD|ROUTINE)|AMBIGUOUS_|INSUFFICIENT_PERM)|(?:VIEW|SCHEMA|COLUMN|FIELD)_(?:NOT_FOUND|ALREADY_EXISTS)/;

/** Spark prints values without quotes, so the text of an error that may have seen a row is hidden whole. */
function sparkSpans(message: string): Span[] {
  const planAt = sparkPlanAt(message);
  const plan: Span[] = planAt === undefined ? [] : [[planAt, message.length]];
  const found = SPARK_CLASS.exec(message);
  if (!found || SPARK_NAMING.test(found[1] ?? '')) return plan;
  const start = found.index + found[0].length;
  return SPARK_ANALYSIS.test(message) ? plan : [[start, message.length]];
}

const UNQUOTED_NAME = String.raw`\b(?:column|field|table|view|relation|schema|function) [\w$.]+`;
const KNOWN_TEXT = new RegExp([NAMED.source, UNQUOTED_NAME, HARMLESS_FIGURES].join('|'), 'gim');
const WORD = /[\p{L}\p{M}\p{N}_]+(?:'t)?/gu;
/** In the middle of a sentence, and not in a label such as `Row Values:`. */
const PROPER_NAME = /(?<=[\p{L},] )\p{Lu}\p{Ll}+\b(?!(?: \p{Lu}\p{L}+){0,2}:)/uy;

const BRACKETED = String.raw`[([{<].{0,500}[)\]}>]`;
/** Where these follow `value` or `string`, they are the message's own. */
const OF_A_VALUE =
  '(?:value|string|literal|type|format|found|given|provided|specified|supplied|that|which|is)';

/** Places where even a word of errors is a value, which is each pattern's one group. */
const VALUE_PLACES = [
  // Trino's errors have a type and a name.
  String.raw`(?<!Error\(type|, name(?==[A-Z_]+, message=))={1,3}>? ?(${BRACKETED}|[^\s,;)]+)`,
  String.raw`(\x60[^\x60\n]{1,500}\x60|[“‘«].{0,500}[”’»])`,
  String.raw`\b(?:values?|key|string|input|literal|cast|convert|parse)(?: is| was)?:? (${BRACKETED})`,
  String.raw`\b(?:value|string) (?!${OF_A_VALUE}\b)(\S+)(?= (?:to|as|is|was|for|can't|cannot|could|does)\b|[.,]?$)`,
  String.raw`\b(?:values?|key|string|input|got|found): (.+)`,
  String.raw`(?<!error|exception|type|detail|hint): (\w+)(?=[,})]|\.?$)`,
].map((source) => new RegExp(source, 'dgim'));

const isFrame = (line: string) =>
  [ERROR_HEADING, ERROR_TRAILER, BATCH_SUMMARY, RAISED_IN_SQL].some((pattern) => pattern.test(line.trim()));

/** A value can stand anywhere in a message of unknown shape, so only the words that errors are made of stay. */
function withoutOtherWords(message: string): string {
  const spaces = (text: string) => ' '.repeat(text.length);
  const open = message
    .replace(/.+/g, (line) => (isFrame(line) ? spaces(line) : line))
    .replace(KNOWN_TEXT, spaces);
  const outsideValues = VALUE_PLACES.flatMap((place) => spansOf(open, place)).reduce(
    (marks, [start, end]) => marks.fill(0, start, end),
    new Uint8Array(open.length).fill(1),
  );
  const hidden = [...open.matchAll(WORD)].flatMap(({ 0: word, index }): Span[] => {
    PROPER_NAME.lastIndex = index;
    return outsideValues[index] && isErrorWord(word) && !PROPER_NAME.test(message)
      ? []
      : [[index, index + word.length]];
  });
  return blotted(message, hidden).replace(RUN_OF_MASKS, MASK);
}

function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const last = apart.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else apart.push([start, end]);
  }
  return apart;
}

function blotted(message: string, spans: Span[]): string {
  let [text, at] = ['', 0];
  for (const [start, end] of merged(spans)) {
    const hidden = message
      .slice(start, end)
      .replace(/.+/g, (line) => (CALL_STACK.test(line) ? line : blot(line)));
    text += message.slice(at, start) + hidden;
    at = end;
  }
  return text + message.slice(at);
}

interface MessageMasking {
  keepsNumbers: boolean;
  /** dbt had sent no query yet. */
  isBeforeRows?: boolean;
  /** Its wording is not known to be about names alone. */
  mayQuoteRow?: boolean;
}

export function maskedMessage(
  message: string,
  { keepsNumbers, isBeforeRows, mayQuoteRow }: MessageMasking,
): string {
  const mayBeOwn = !isBeforeRows && !DBTS_OWN_WORDS.test(message);
  // All are found before any is hidden, or hiding one could take away the cue of another.
  const spans = [
    EXCERPT,
    POINTED_AT,
    ROWS_FOLLOW,
    ...(isBeforeRows ? [] : [MISSING_KEY]),
    ...(mayBeOwn ? [COMPILER_TEXT] : []),
  ]
    .flatMap((pattern) => spansOf(message, pattern))
    .concat(quotedSpans(message), raisedSpans(message), sparkSpans(message));
  const unlinked = blotted(message, spans).replace(
    /[\w.+-]{1,100}@[\w-]+\.[\w.-]+|https?:\/\/(?!docs\.getdbt)\S+/g,
    MASK,
  );
  const text = keepsNumbers ? unlinked : unlinked.replace(FIGURES, (_, kept) => kept ?? MASK);
  return mayQuoteRow && !isBeforeRows ? withoutOtherWords(text) : text;
}
