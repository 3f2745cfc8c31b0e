import type { ErrorKind } from '../../../../shared/contract/failures.ts';
import { CONTRACT_FAILED, RAGGED_SEED, RAISED_IN_SQL, SCHEMA_CHANGED } from '../../logs/error-words.ts';
import {
  DISCONNECTED,
  gistOf,
  hasFoundRows,
  INTERRUPTED,
  isFromWarehouse,
  KEY_UNREADABLE,
  UNREACHED,
} from './message.ts';

type Rule = [name: ErrorKind['name'], pattern: RegExp, reason: string];

const anyOf = (...phrases: string[]) => new RegExp(phrases.join('|'), 'i');

const clickHouse = (...codes: number[]) => String.raw`Code: (?:${codes.join('|')})\.\s+DB::Exception`;

const NOT_COMPILED = 'The warehouse could not compile the SQL.';
const NOT_FITTING = 'A value or a row did not fit.';
const RAISED_BY_FUNCTION = 'A function or a block of SQL raised it, in words of its own.';
const RAISED_BY_SQL = 'The SQL raised it, in words of its own.';
const RELATION_MISSING = 'A relation is missing: its name may be wrong, or it was never built.';
const UNSETTLED = 'The message does not settle it.';

export const mayQuoteRow = ({ reason }: ErrorKind): boolean =>
  [NOT_FITTING, RAISED_BY_FUNCTION, RAISED_BY_SQL, UNSETTLED].includes(reason);

/** The first that fits decides, so the narrow ones come first. */
const RULES: Rule[] = [
  ['unknown', RAISED_IN_SQL, RAISED_BY_FUNCTION],
  ['unknown', /\[USER_RAISED_EXCEPTION\b|name=GENERIC_USER_ERROR/, RAISED_BY_SQL],
  [
    'unknown',
    /does not exist or not authorized|does not exist, or operation cannot be performed/i,
    'Snowflake words a missing object and a missing grant alike.',
  ],
  [
    'unknown',
    /or perhaps it does not exist|cannot be resolved or requester is not authorized|does not exist or you do not have permission/,
    'The warehouse words a missing object and a missing grant alike.',
  ],
  [
    'unknown',
    /found in the\s+locally cached schema/,
    "dbt's copy of the source's columns may be out of date.",
  ],
  [
    'data',
    anyOf(
      'Conversion Error|Constraint Error|Out of Range Error|is not recognized|Duplicate row detected|Failed to cast',
      'division by zero|divide.by.zero|invalid input syntax for|violates [\\w -]+ constraint|value too long',
      'too long and would be truncated|(?<!index )out of (?:representable )?range|numeric field overflow|non-nullable column',
      "Can't parse .* as |Error parsing JSON|Bad (?:int64|double|bool) value|Invalid (?:date|timestamp|NUMERIC value):",
      'CAST_INVALID_INPUT|CAST_OVERFLOW|INVALID_FORMAT.MISMATCH_INPUT|must match at most one source row|multiple source rows matched',
      'more than one (?:row|element)|cannot affect row a second time|Number of columns in file',
      'could not create unique index|constraint violation: duplicate key|contains null values|is violated by some row|malformed \\w+ literal',
      'INVALID_CAST_ARGUMENT|SUBQUERY_MULTIPLE_ROWS',
      'invalid value ".*" for "|invalid input value for enum|invalid byte sequence for encoding',
      // BigQuery
      'Failed to parse input string|Invalid (?:date)?time string|Mismatch between format character|int64 overflow',
      String.raw`Required field \S+ cannot be null|Array index \d+ is out of bounds|does not match the target cpp_type`,
      "error message: Could not (?:parse '|convert value)|encountered too many errors, giving up",
      // Redshift
      String.raw`Invalid digit, Value|Overflow \(\w+ valid range|Numeric data overflow|Cannot insert a NULL value`,
      // Delta
      'violated by row with values|NOT NULL constraint violated',
      // Snowflake's and ODBC's states. Snowflake gives 22000 to errors of any kind, and 22023 to a wrong call too.
      String.raw`\d{6} \(22(?!000)\w{3}\)(?!(?:: [\w-]+)?: SQL compilation error)|Geography validation failed|Duplicate field key|\('2[123]\w{3}', `,
      clickHouse(6, 27, 38, 41, 72, 349),
    ),
    NOT_FITTING,
  ],
  [
    'permission',
    anyOf(
      'Insufficient privileges|access control error|permission.denied|Access Denied|has no privileges',
      'INSUFFICIENT_PERMISSIONS|must be owner of|is not granted to this user|does not have \\S+ permission',
      "permission was denied on|Request is prohibited by organization's policy",
      clickHouse(497),
    ),
    'The role lacks a privilege.',
  ],
  [
    'permission',
    anyOf(
      'Incorrect username or password|password authentication failed|token (?:is invalid|has expired)',
      'Invalid access token|temporarily locked|invalid_grant|is not allowed to access Snowflake',
      'no pg_hba.conf entry|no password supplied|is not permitted to log in',
      String.raw`\(28000\): Failed to login|re-authentication required`,
      'Multi-factor authentication is required|Failed to authenticate|Incorrect passcode|SAML Identity Provider account',
      'Login failed for user',
      clickHouse(516),
    ),
    'The warehouse refused the login.',
  ],
  [
    'warehouse',
    anyOf(
      'No active warehouse|cannot be resumed|resource monitor|statement or warehouse timeout|statement timeout',
      'Out of Memory|Resources exceeded|Quota exceeded|Exceeded rate limits|No space left|deadlock detected',
      'Could not set lock|execution internal error|execution canceled|number of waiters for this lock',
      'lock timeout|could not serialize access|conflict with recovery|out of shared memory|exceeds temp_file_limit',
      'too many (?:clients|connections)|remaining connection slots',
      'free trial has ended|Billing has not been enabled|exceeded limit for bytes billed|within the designated timeout',
      'Serializable isolation violation|by a concurrent update',
      clickHouse(159, 241),
    ),
    'The warehouse could not do the work.',
  ],
  [
    'unknown',
    /(?:role|database) "[^"]+" does not exist/,
    'A role or a database is missing: its name may be wrong, or it was never made.',
  ],
  ['warehouse', UNREACHED, 'dbt could not reach the warehouse.'],
  ['warehouse', DISCONNECTED, 'The connection to the warehouse was lost.'],
  [
    'unknown',
    /(?:relation|schema) "[^"]+" does not exist(?<!of relation "[^"]+" does not exist)|(?:Table|Schema) with name \S+ does not exist|Not found: (?:Table|Dataset)|(?:TABLE|VIEW|SCHEMA)_NOT_FOUND|Invalid object name|UNKNOWN_TABLE/i,
    RELATION_MISSING,
  ],
  [
    'unknown',
    /Object '[^']+' already exists|(?<!of )relation "[^"]+" already exists/,
    'The object was there already: another process may have made it, or dbt did not see it.',
  ],
  [
    'code',
    anyOf(
      'SQL compilation error|syntax error|Binder Error|Parser Error|column .* does not exist|function .* does not exist',
      'operator does not exist|is ambiguous|must appear in the GROUP BY|Unrecognized name|Name \\S+ not found inside',
      'No matching signature|UNRESOLVED_(?:COLUMN|ROUTINE)|PARSE_SYNTAX_ERROR|DATATYPE_MISMATCH|Function with name',
      'specified more than once|unrecognized privilege type',
      // Trino and Athena
      '(?:name=|^)(?:SYNTAX_ERROR|(?:COLUMN|FUNCTION)_NOT_FOUND|TYPE_MISMATCH|EXPRESSION_NOT_AGGREGATE)',
      String.raw`line \d+:\d+: mismatched input`,
      // BigQuery
      'columns with duplicate name|Could not cast literal|Invalid cast from|neither grouped nor aggregated',
      'Function not found: |has incompatible types|can be used for partition elimination',
      // Redshift
      'failed to find conversion function|types .* cannot be matched|External tables are not supported in views',
      // SQL Server and Fabric
      'Incorrect syntax near|Invalid column name|Ambiguous column name',
      String.raw`\d{6} \(42(?:601|80[34])\)|did not match the desired statement count`,
      clickHouse(43, 46, 47, 215, 386),
    ),
    NOT_COMPILED,
  ],
  [
    'code',
    /^(?:No column \S+ found\. Available|Ambiguous column \S+ found|(?:mismatched|extraneous) input ')/,
    "dbt's own analysis refused the SQL.",
  ],
  ['code', /cannot run inside a transaction block/, 'The statement has to run outside a transaction.'],
  [
    'code',
    anyOf(
      'Could not find profile named|Credentials in profile .* invalid|No dbt_project.yml found|Failed to read package',
      '(?:Project|Profile) loading failed|only supports languages|Invalid setting for property|does not have a target named',
    ),
    "dbt refused the profile or the project's settings.",
  ],
  [
    'code',
    anyOf(
      'Could not find selector named|is not a valid method name|Invalid selector spec',
      'state selector method, but no comparison manifest|Either --select or --inline must be passed',
    ),
    "dbt refused the command's selection.",
  ],
  [
    'code',
    anyOf(
      'could not find an incremental strategy macro|incremental strategy .* is not valid for this adapter',
      String.raw`Relation name .* is longer than \d+ characters|query comment contains illegal value`,
    ),
    'dbt refused a name or a config of the project.',
  ],
  ['code', /Cannot create latest version pointer/, "The model's table has the name that its pointer needs."],
  ['code', KEY_UNREADABLE, "dbt could not read the profile's private key."],
  // Spark has over a thousand classes of error, which the standard's states sort.
  ['data', /SQLSTATE: 2[123]\w{3}\b/, NOT_FITTING],
  ['permission', /SQLSTATE: 42501\b/, 'The role lacks a privilege.'],
  [
    'code',
    /SQLSTATE: (?:42(?:60[15]|70[23]|711|8\w\w)|0A000)\b|FIELD_NOT_FOUND|CANNOT_SAFELY_CAST/,
    NOT_COMPILED,
  ],
  ['unknown', INTERRUPTED, 'dbt was interrupted, as by Ctrl+C.'],
];

/** Postgres points at a line only while it analyses a statement. DuckDB, whose errors name their class, does so later too. */
const isRefusedAsWritten = (message: string, gist: string) =>
  /^ *LINE \d+: /m.test(message) && !/\w Error: /.test(gist);

const NOTHING_SELECTED =
  /^\s*Compilation Error\s+(?:\[WARNING\]: )?(?:The selection criterion .* does not match any|Nothing to do\.)/;

/** dbt calls these compilation errors, though the project's Jinja and YAML are sound. */
const NOT_PROJECT_FAULTS: Rule[] = [
  ['unknown', /Not able to get columns for unit test .* relation doesn't exist/, RELATION_MISSING],
  ['data', RAGGED_SEED, NOT_FITTING],
];

function kindByRules(rules: Rule[], text: string): ErrorKind | undefined {
  const [name, , reason] = rules.find(([, pattern]) => pattern.test(text)) ?? [];
  return name && reason ? { name, reason } : undefined;
}

const PROJECT_FAULT =
  /^\s*(?:Compilation|Parsing) Error|^Found a cycle|YAML error|invalid operation: Compilation Error|^(?:\[\w+ \()?dbt(?:0102|1005|1022|1048|1059|1060|1062|1159)\b|could not find a macro|^Error while parsing node: /m;

/** dbt 2.0 says so too where the warehouse refused a query that Jinja sent, and BigQuery of a value. */
const NOT_RENDERED = /Failed to (?:parse|render)|JinjaError/;

export function kindOf(
  resourceType: string | null,
  status: string | null,
  message: string | null,
): ErrorKind {
  if (status === 'cancelled')
    return {
      name: 'unknown',
      reason: 'dbt cancelled its statement, as it does on Ctrl+C and with --fail-fast.',
    };
  const foundRows = hasFoundRows(status, message);
  if (resourceType === 'unit_test' && foundRows)
    return { name: 'code', reason: 'The model gave other rows than the unit test expects.' };
  if (resourceType === 'test' && foundRows) return { name: 'data', reason: 'The test ran, and found rows.' };
  if (resourceType === 'source' && (status === 'error' || status === 'warn') && !/ Error/.test(message ?? ''))
    return { name: 'data', reason: 'The source has no load within its freshness limit.' };
  if (message?.includes('Stale model '))
    return { name: 'data', reason: 'The model has no load within its freshness limit.' };
  if (!message) return { name: 'unknown', reason: 'The archive holds no message.' };
  if (message.includes(CONTRACT_FAILED))
    return { name: 'code', reason: "The model's columns are not those of its contract." };
  if (message.includes(SCHEMA_CHANGED))
    return {
      name: 'code',
      reason: "The model's columns are not those of its table, and on_schema_change is fail.",
    };
  if (NOTHING_SELECTED.test(message))
    return { name: 'code', reason: 'A selector matches no node, and dbt was told to stop on that warning.' };
  const misnamed = kindByRules(NOT_PROJECT_FAULTS, message);
  if (misnamed) return misnamed;
  if (PROJECT_FAULT.test(message) || (NOT_RENDERED.test(message) && !isFromWarehouse(message)))
    return { name: 'code', reason: "dbt refused the project's Jinja or YAML." };

  const gist = gistOf(message);
  const worded = kindByRules(RULES, gist);
  if (worded) return worded;
  // A seed's statement holds its rows.
  return resourceType !== 'seed' && isRefusedAsWritten(message, gist)
    ? { name: 'code', reason: NOT_COMPILED }
    : { name: 'unknown', reason: UNSETTLED };
}
