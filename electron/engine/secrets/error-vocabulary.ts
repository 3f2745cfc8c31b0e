// The words that databases make their errors of. Any other word may come from a row.

const WORDS = new Set(
  `
  a abort about accept access action active actual adapter add after again against aggregate alias all
  allocate allow already also alter always ambiguous an analyze and another any appear apply are argument
  array as assertion assign associate at athena attempt authentication automatic available bad be because
  been before begin being between bigint bigquery binary bind block bool boolean both bound buffer build
  built but by byte cache call can cancel cannot cascade case cast catalog cause change char character check
  class clause close cluster code collation column command commit compare comparison compatible compilation
  compile complete concurrent condition configuration conflict connect connection consider constant
  constraint contain content context conversion convert copy correlated corrupt could count create csv cte
  current cursor cycle data database databricks dataset date datetime day dbt ddl decimal declare decode
  default define definition delete delimiter deny depend dependency dependent depth describe destination
  detail detect determine did differ different digit directory disable distinct divide division dml do does
  done double driver drop duckdb due duplicate during dynamic each efficient either element empty enable
  encode encoding encounter end enough entry enum equal error escape evaluate every exact exceed except
  exception exclusion execute execution exist expect expire explicit expression extension external extra
  extract fail failure false feature fetch field file filter find finish first fit float follow for foreign
  format found freshness from full function generate generic geography geometry get give given got greater
  group handle has have header here hex hint history how identifier if ignore illegal implement implicit in
  include incompatible incomplete inconsistent incorrect increase incremental index infinite information
  inline inner input insert inside install instead insufficient int integer internal interrupt interval into
  invalid io is it item its job join json key kind known language large larger last lateral least length
  less level like limit line list literal load local location lock log long longer ltz macro make malformed
  many map match materialized max maximum may memory merge message method microsoft might min minimum
  mismatch missing mode model modify more most multiple must name near need negative neither nested never
  new next no node non none nor not now ntz null nullable number numeric object occur odbc of offset on once
  one only open operand operation operator option or order other out outer output outside over overflow
  owner parameter parent parquet parse parser partition pass path pattern perform permission permit pgsql
  pivot pl please position positive possible postgres precision predicate present previous primary privilege
  procedure process property provide python qualify query quote raise range reach read reason receive
  recognize record recreate recursive redshift refer reference refresh regular reject relation remote remove
  rename replace report representation request require reserved resolve resource response result retry
  return role rollback row rule run runtime same say scalar scale scan schema second see seed select
  sequence server session set setting should side signature since single size skip smallint snapshot
  snowflake so some sort source space spark spec specification specify sql sqlstate stage stale start state
  statement status still storage store stream string struct structure subquery such supply support syntax
  system table take target temporary test text than that the their them then there these they this through
  time timeout timestamp to token too total transaction transform transient trigger trino true truncate try
  two type tz unable undefined under underflow unexpected unhandled unicode union unique unit unknown unless
  unrecognized unsupported unterminated until up update usage use user using utf uuid valid validation value
  varchar variable variant version via view violate violation wait warehouse warning was were when where
  whether which while whole will window with within without would write written wrong yet you your zero zone`.split(
    /\s+/,
  ),
);

/** An ending, and what it may have replaced. */
const ENDINGS: [RegExp, string][] = [
  [/(?:[sd]|'t|\d+)$/, ''],
  [/(?:e[sd]|ing|ly|n't)$/, ''],
  [/ing$/, 'e'],
  [/ie[sd]$/, 'y'],
  [/(.)\1(?:ed|ing)$/, '$1'],
];

const isListed = (word: string) =>
  word === '' ||
  [word, ...ENDINGS.map(([ending, stem]) => word.replace(ending, stem))].some((form) => WORDS.has(form));

/** Also true of a class of error that is made of such words, as `TYPE_MISMATCH` and `TrinoUserError` are. */
export const isErrorWord = (word: string): boolean =>
  (/^[A-Z]\w+(?:Error|Exception)$/.test(word) ? word.replace(/(?<=[a-z])(?=[A-Z])/g, '_') : word)
    .toLowerCase()
    .split('_')
    .every(isListed);
