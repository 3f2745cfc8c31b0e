// What a secret looks like: the pinned shapes for more names, and more shapes of the same make.

import {
  DEBUG_FIELD,
  debugFields,
  GAP,
  HINT,
  WORD as PINNED_WORD,
  pattern,
  patternsFor,
} from './pinned-patterns.ts';

/** Alone, `pass` is a test's status. */
const SHORT_PASSWORD = '(?:dbt?|pg|postgres|mysql|redshift|snowflake|sf|smtp|ftp|admin)_?pass';
const MORE_WORDS = `${SHORT_PASSWORD}|(?<![a-z])salt|(?:signing|hmac|aes|crypto|license)[_-]?key|webhook(?:_url)?`;
/** In `On model.shop.stg_token: COMMIT` the name is a connection's. */
const OF_CONNECTION = String.raw`(?<=(?:^|: |  |")On [\w.-]{1,300}): `;
const WORD = `(?:(?:${PINNED_WORD}|${MORE_WORDS})(?!${OF_CONNECTION}))`;

const QUOTED = String.raw`'[^'\n]{0,500}'`;
const bracketed = (inner: string) => String.raw`\((?:${QUOTED}|${inner}[^()']){0,500}\)`;
const ARGUMENT = `(?:${QUOTED}|${bracketed(`${bracketed(`${bracketed('')}|`)}|`)}|[^,()']){1,500},${GAP}`;
const CIPHER = String.raw`(?:(?:en|de)crypt(?:_bytea|_iv|_raw|_mysql)?|\bhmac)${GAP}\(${GAP}`;
/** ClickHouse names the mode before the value. */
const MODE = String.raw`'aes-\d{3}-\w{3,6}'`;

const TOKENS = [
  String.raw`eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{10,2000}`, // JSON Web Token
  String.raw`AIza[\w-]{35}`, // Google
  String.raw`sk-(?:proj-|ant-|svcacct-)[\w-]{40,255}|sk-[A-Za-z0-9]{48}`, // OpenAI, Anthropic
  '[sr]k_live_[A-Za-z0-9]{24,255}', // Stripe
  String.raw`dbt[cu]_[\w-]{50}`, // dbt Cloud
];

/** Whoever has such an address can post to the channel. */
const WEBHOOK = String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/|\.webhook\.office\.com/webhookb2/|discord(?:app)?\.com/api/webhooks/`;

const BASIC_AUTH = String.raw`(?:\bauth ?= ?|basicauth)\(`;

const { inArtifactIds, likely, name, listName } = patternsFor(WORD);

export const SECRETS = [
  ...inArtifactIds,
  // The key of a cipher follows the value, and may be converted first, as in to_binary('x', 'hex').
  pattern(
    String.raw`(${CIPHER}(?:${MODE}${GAP},|(?!${GAP}${MODE}))${ARGUMENT}(?:\w{1,20}\()?')((?:[^'\n]|''){1,8000})`,
  ),
  pattern(String.raw`(cryptbypassphrase${GAP}\(${GAP}n?')((?:[^'\n]|''){1,8000})`),
  pattern(String.raw`(${WEBHOOK})([\w@/-]{16,500})`),
  pattern(String.raw`()(?<![\w-])(${TOKENS.join('|')})(?![\w-])`, 'g'),
  // Python's requests: auth=("me", "x")
  pattern(String.raw`(${BASIC_AUTH}${GAP}[^,()\n]{1,200},${GAP}["'])([^"'\n]{1,8000})`),
  // A command in a hook, or in a scheduler's log.
  pattern(String.raw`(\s--(?:password|token|api-key) {1,3})([^\s'"\\<-][^\s'"\\]{0,500})`),
];

/** Most text holds nothing, and this one pass says so. It has a piece of each word and shape. */
export const MAY_HOLD_SECRET = pattern(
  `${HINT.source}|${SHORT_PASSWORD}|salt|(?:signing|aes|license).?key|webhook|crypt|hmac|${BASIC_AUTH}|eyj|aiza|sk-|k_live_|dbt[cu]_`,
  'i',
);

/** Three characters from every possible match of `MAY_HOLD_SECRET`, chosen to be rare in other text. */
export const CUES =
  'ken,kia,key,ssw,ssp,pwd,cre,tia,d b,://,rer,sia,dap,hp_,ho_,hu_,hs_,hr_,xox,_pa,glp,re=,sic,ig=,esq,ysq,god,mot,pas,alt,ebh,ryp,hma,eyj,aiz,sk-,k_l,btc,btu,uth'.split(
    ',',
  );

const CONNECTION_FIELD = `(?:${DEBUG_FIELD}|UID|server_host_name|serverless_acct_id|assume_role_arn|assume_role_external_id)`;

export const SHAPES = {
  /** Text is searched only if it fits all of these. A second, stricter pass, since URLs and some cues are common. */
  hints: [pattern(`${likely.source}|crypt|hmac|${BASIC_AUTH}|${WEBHOOK}|${TOKENS.join('|')}`, 'i')],
  secrets: SECRETS,
  name,
  listName,
  debugFields: debugFields(CONNECTION_FIELD),
};

/** In a log file, a message starts after its time or its thread, and not at the start of a line. */
const MESSAGE_START = String.raw`(?:[\])]: |\d\d:\d\d:\d\d(?:\.\d{1,9})?  )`;
export const LINES_AFTER_TIME = [
  pattern(`(${MESSAGE_START} {2}${CONNECTION_FIELD}: )(.+)`, 'g'),
  pattern(
    String.raw`(${MESSAGE_START}[ -]{0,40}[\w.-]{0,60}${WORD}: {1,40})([^\s"'{[|>#\\][^\n"\\]{0,8000})`,
  ),
];
export const DEBUG_BLOCK = /Debugging connection.*(?:\n(?:.{0,400}? {2}\\?"| {2}).*){0,80}/g;
/** A scheduler's JSON line has the quotes escaped. */
export const DEBUG_BLOCK_FIELD = pattern(
  String.raw`("${CONNECTION_FIELD}\\?": \\?")([^"\n]+?)(?=\\?"|\n|$)`,
  'g',
);
