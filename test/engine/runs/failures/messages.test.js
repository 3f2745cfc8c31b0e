import { expect, test } from 'vitest';
import { kindOf } from '../../../../electron/engine/runs/failures/kind.ts';
import { gistOf, queryIdIn } from '../../../../electron/engine/runs/failures/message.ts';
import {
  offendingLine,
  offendingSourceLine,
} from '../../../../electron/engine/runs/failures/offending-line.ts';
import { sharedMessage } from '../../../../electron/engine/runs/failures/shared-message.ts';
import { failingStatement } from '../../../../electron/engine/runs/failures/statements.ts';
import { maskedMessage } from '../../../../electron/engine/secrets/mask-message.ts';
import { maskedSql, maskedYaml } from '../../../../electron/engine/secrets/mask-values.ts';

const refused = (text) => `Database Error in model orders (models/orders.sql)\n  ${text}`;
const odbc = (state, text) =>
  `('${state}', "[${state}] [Microsoft][ODBC Driver 18 for SQL Server][SQL Server]${text}")`;

test.each([
  ['code', "000904 (42000): SQL compilation error: error line 2 at position 2\n  invalid identifier 'ID'"],
  ['code', 'column "regin" of relation "city" does not exist'],
  ['data', "100038 (22018): Numeric value 'abc' is not recognized"],
  [
    'permission',
    "003001 (42501): SQL access control error:\n  Insufficient privileges to operate on schema 'A'",
  ],
  ['warehouse', '000606 (57P03): No active warehouse selected in the current session.'],
  ['unknown', "002003 (42S02): SQL compilation error:\n  Object 'A.B' does not exist or not authorized."],
  ['unknown', "002002 (42710): SQL compilation error:\n  Object 'A.B.ORDERS' already exists."],
  ['unknown', 'relation "raw.orders" does not exist'],
  ['code', "Could not find profile named 'shop'"],
  ['unknown', 'list index out of range'],
  ['code', 'type "number" does not exist\n  LINE 8: id::number\n              ^'],
  ['code', 'column "id" specified more than once'],
  ['code', 'unrecognized privilege type "peek"'],
  ['code', 'Could not find selector named nightly, expected one of []'],
  ['code', 'Got a state selector method, but no comparison manifest'],
  ['code', 'dbt could not find an incremental strategy macro with the name "get_incremental_x_sql" in shop'],
  ['data', 'Failed to commit: PRIMARY KEY or UNIQUE constraint violation: duplicate key "1"'],
  ['code', 'VACUUM cannot run inside a transaction block'],
  ['data', 'could not create unique index "pk"\n  DETAIL:  Key (pet)=(Rex) is duplicated.'],
  ['data', 'invalid value "Marl" for "YYYY"'],
  ['data', 'malformed array literal: "a"\n  LINE 1: select\n          ^'],
  ['warehouse', 'canceling statement due to lock timeout'],
  ['permission', 'connection to server at "db", port 5432 failed: FATAL:  no pg_hba.conf entry for host'],
  ['unknown', 'connection to server at "db", port 5432 failed: FATAL:  database "shop" does not exist'],
  ['unknown', 'IO Error: No files found\n  LINE 1: from read_csv\n          ^'],
  ['unknown', 'syntax error in a rota\n  CONTEXT:  PL/pgSQL function check_rota() line 4 at RAISE'],
  ['permission', '390114 (08001): Master token can never be renewed - full re-authentication required'],
  ['warehouse', '390111: Session no longer exists.  New login required to access the service.'],
  ['data', '100035 (22007): A wording that is new'],
  ['unknown', '090105 (22000): Cannot perform CREATE TABLE. This session does not have a current database.'],
  ['code', '092103 (42804): Expressions of type GEOGRAPHY cannot be used as ORDER BY keys'],
  ['permission', '250001 (08001): Failed to connect to DB: db:443. Incorrect passcode was specified.'],
  ['permission', '[Snowflake] 394508 (08004): Failed to authenticate: MFA with TOTP is required.'],
  [
    'unknown',
    'Access Denied: Table p:d.t: User does not have permission to query table p:d.t, or perhaps it does not exist.',
  ],
  ['data', 'Invalid datetime string "a"'],
  ['data', "Error while reading data, error message: Could not parse 'a' as DOUBLE for field fare"],
  ['code', 'SELECT list expression references column id which is neither grouped nor aggregated at [3:4]'],
  ['warehouse', 'Query exceeded limit for bytes billed: 1000000. 10485760 or higher required.'],
  ['data', "Invalid digit, Value 'a', Pos 0, Type: Integer"],
  ['code', 'failed to find conversion function from "unknown" to text'],
  ['warehouse', '1023\n  DETAIL:  Serializable isolation violation on table - 1'],
  ['data', 'CHECK constraint paid (fare > 0) violated by row with values:\n   - fare : 0'],
  ['data', odbc('22001', 'String or binary data would be truncated.')],
  ['code', odbc('42S22', "Invalid column name 'id'.")],
  ['permission', odbc('42000', "The SELECT permission was denied on the object 'orders'")],
  ['permission', odbc('28000', "Login failed for user 'loader'.")],
  ['unknown', odbc('42000', 'Words that a procedure raised')],
  ['data', "INVALID_CAST_ARGUMENT: Cannot cast 'a' to INT"],
  ['code', 'TYPE_MISMATCH: line 1:8: Cannot apply operator: varchar + integer'],
  [
    'unknown',
    "COLUMN_NOT_FOUND: line 1:8: Column 'id' cannot be resolved or requester is not authorized to access",
  ],
  ['data', "Code: 6. DB::Exception: Cannot parse string 'a' as Int32: syntax error at begin of string."],
  ['code', 'Code: 47.\n  DB::Exception: Unknown expression identifier `id` in scope SELECT id'],
  ['unknown', "Code: 60. DB::Exception: Table shop.orders doesn't exist. (UNKNOWN_TABLE)"],
  ['unknown', 'Something new'],
])('%s: %s', (kind, text) => expect(kindOf('model', 'error', refused(text)).name).toBe(kind));

test('a test that dbt 2.0 calls failed, as its SQL did not compile, found no rows', () => {
  const message =
    'Error materializing test t\n[Snowflake] 001003 (42000): SQL compilation error:\nsyntax error';
  expect(kindOf('test', 'fail', message).name).toBe('code');
  expect(kindOf('test', 'fail', null).name).toBe('data');
});

test('a Jinja error in a hook is one of code in dbt 2.0 too', () => {
  const message = 'Error executing materialization macro: invalid operation: Compilation Error for model.a.b';
  expect(kindOf('model', 'error', message).name).toBe('code');
});

test('an undefined name marks the one line that calls it, unless a macro raised the error', () => {
  const message = "Compilation Error in model a (a.sql)\n  'utils' is undefined.";
  const source = 'select utils,\n  {{ utils.key("id") }}\nfrom t';
  expect(offendingSourceLine(message, source).line).toBe(2);
  expect(offendingSourceLine(`${message}\n  > in macro b (b.sql)`, source)).toBeUndefined();
});

test('Snowflake counts from the first word, and a position that does not fit marks nothing', () => {
  const message = refused("SQL compilation error: error line 2 at position 2\n  invalid identifier 'ID'");
  const comment = '/* {"app": "dbt"} */';
  expect(offendingLine(message, `${comment}\n\nselect\n  id\nfrom t`, true).line).toBe(4);
  expect(offendingLine(message, `select\n  id\nfrom t\n${comment}`, true).line).toBe(2);
  expect(offendingLine(message, 'select\n  name,\n  id\nfrom t', true).line).toBeUndefined();
  expect(offendingLine(message, 'select\n  id\nfrom t', false).line).toBeUndefined();
});

test('a refused login blames no statement', () => {
  const message =
    'Database Error\n  390100 (28000): Failed to login: Login error: Incorrect username or password';
  const logged = [{ seq: 1, sql: 'show terse schemas in database analytics', response: null }];
  expect(failingStatement({ status: 'error', message }, logged)).toBeUndefined();
});

test("the connector's request ids do not spare Snowflake's position its check", () => {
  const message = refused(
    "SQL compilation error: error line 2 at position 2\n  invalid identifier 'ID' (request_id=62a44cef-f354, sfqid=eb72af31-e116)",
  );
  expect(offendingLine(message, 'select\n  id\nfrom t', true).line).toBe(2);
  expect(offendingLine(message, 'select\n  name,\n  id\nfrom t', true).line).toBeUndefined();
});

test.each([
  "100038 (22018): Numeric value 'O'Zed' is not recognized",
  "100038 (22018): Numeric value 'the table 'Zed'' is not recognized",
  "100038 (22018): Numeric value 'first\nZed' is not recognized",
  '100090 (42P18): Duplicate row detected during DML action\n  Row Values: [4711, "Zed", NULL]',
  '100071 (22000): Failed to cast variant value {"name":"Zed","n":4711} to DATE',
  'duplicate key value violates unique constraint "pk"\n  DETAIL:  Key (name)=(Zed) already exists.',
  'null value in column "id" violates not-null constraint\n  DETAIL:  Failing row contains (null, Zed).',
  'invalid input syntax for type integer: "Zed"\n  LINE 3: ...ed of Zed\' as int)\n          ^',
  'Key (lower(name))=(Zed) is duplicated.',
  'Bad int64 value: Zed',
  'Constraint Error: Duplicate key "name: Zed" violates primary key constraint.',
  "Conversion Error: Type INT32 with value 4711 can't be cast because the value is out of range",
  'Conversion Error: Could not convert string "O" near O\'Zed',
  'Could not parse string "x" according to format specifier "%Y"\n  Zed 4711\n  ^',
  'Invalid Input Error: customer Zed owes 4711',
  'Python model failed:\n  ValueError: no such customer as Zed',
  'Python model failed:\n  AttributeError: no tier for Zed',
  'violates check constraint\n  DETAIL:  Failing row contains (7, Hi,\n> in reply to Zed\n, x).',
  'violates check constraint\n  DETAIL:  Failing row contains (7, thanks\n^^ Zed).',
  "Not a valid key: unknown profile 'Zed'",
  '[USER_RAISED_EXCEPTION] Zed owes money',
  'CHECK constraint paid (fare > x) violated by row with values:\n   - rider : Zed',
  'INVALID_CAST_ARGUMENT: Value cannot be cast to date: Zed',
  'JavaScript execution error: Uncaught Zed owes money',
  'DB::Exception: Cannot parse date here: Zed',
  "Uncaught exception of type 'DEBT' on line 8 at position 4 : Zed owes money",
])('a row value is masked in %j', (text) => {
  const masked = maskedMessage(refused(text), { keepsNumbers: false });
  expect(masked).not.toMatch(/Zed|4711/);
  expect(masked).toContain(refused(text.slice(0, 15)));
});

test.each([refused(''), 'shop.on-run-end.0 failed, error:\n ', 'Postgres adapter: Postgres error: '])(
  'what a function raises is masked after %j',
  (heading) => {
    const context = 'CONTEXT:  PL/pgSQL function inline_code_block line 1 at ASSERT';
    expect(maskedMessage(`${heading}Zed owes\nmoney\n${context}`, { keepsNumbers: true })).toBe(
      `${heading}••••••\n••••••\n${context}`,
    );
  },
);

const shared = (message) =>
  sharedMessage(message, { kind: kindOf('model', 'error', message), status: 'error', phase: 'run' });

test.each([
  ['Customer Jane Doe is over the limit', '•••••• is over the limit'],
  ['No match for Long Day', 'No match for ••••••'],
  ['Paket für 山田太郎 fehlt', '••••••'],
  ['100132 (22018): Invalid hex-encoded value j_müller', '100132 (22018): Invalid hex-encoded value ••••••'],
  ['Conversion Error: Malformed JSON. Input: jane doe', 'Conversion Error: Malformed JSON. Input: ••••••'],
  ['Bad row where status = active and role=null', 'Bad row where status = •••••• and role=••••••'],
  ['Bad row where status == active', 'Bad row where status == ••••••'],
  ["Bad row where status = 'active'", "Bad row where status = '••••••'"],
  ['The duplicate key value is (active, null).', 'The duplicate key value is (••••••, ••••••).'],
  ['Cannot cast `active` or “null” to int', 'Cannot cast `••••••` or “••••••” to int'],
  ['Failed to cast variant value null to DATE', 'Failed to cast variant value •••••• to DATE'],
  ['Failed to parse input string active', 'Failed to parse input string ••••••'],
  ['Malformed JSON. Input: not active', 'Malformed JSON. Input: ••••••'],
  ['Key not present in map: active', 'Key not present in map: ••••••'],
  ['null value in column "id" violates not-null constraint', null],
  ['Conversion Error: the value is out of range for a string literal', null],
  ['cannot drop view fct_debts because other objects depend on it', null],
  ['Unrecognized name: rider_name; Did you mean rider?', null],
])('of an unquoted value in %j, nothing is shared', (text, masked) => {
  const frame = (said) => `${refused(said)}\n  compiled code at target/run/shop/orders.sql`;
  expect(shared(frame(text))).toBe(frame(masked ?? text));
});

test("a wrong call is the code's fault, though Snowflake gives it the state of a wrong value", () => {
  const message = refused(
    '000939 (22023): SQL compilation error: error line 2 at position 3\ntoo many arguments',
  );
  expect(kindOf('model', 'error', message).name).toBe('code');
});

test("a project's own error is masked though it has words of one of dbt's", () => {
  const message = 'Compilation Error in model a (a.sql)\n  The ledger of Zed is out of sync';
  expect(maskedMessage(message, { keepsNumbers: true })).not.toContain('Zed');
});

test.each([
  [
    'shop.on-run-start.12 failed, error:\n 4711 is out of range',
    'shop.on-run-start.12 failed, error:\n •••••• is out of range',
  ],
  [
    'Runtime Error in operation shop-on-run-end-0 (./dbt_project.yml)\n  4711',
    'Runtime Error in operation shop-on-run-end-0 (./dbt_project.yml)\n  ••••••',
  ],
  [
    '  > called by operation shop-on-run-end-1 (.\\dbt_project.yml)',
    '  > called by operation shop-on-run-end-1 (.\\dbt_project.yml)',
  ],
  ['  > called by model m2 (models/m2.sql.j2)', '  > called by model m2 (models/m2.sql.j2)'],
  ['No such job: shop-on-run-start-4711', 'No such job: shop-on-run-start-••••••'],
  ["Bad text '\nshop.on-run-start.4711 failed, error:'", "Bad text '\n••••••'"],
])("a hook's number stays only where dbt names the hook: %j", (message, masked) => {
  expect(maskedMessage(message, { keepsNumbers: false })).toBe(masked);
});

test('names stay in a masked message', () => {
  const message = refused(
    "000904 (42000): SQL compilation error: error line 2 at position 2\n  invalid identifier 'ID'",
  );
  const advice = 'Run "dbt deps" to install package dependencies.';
  const python = refused("Python model failed:\nNameError: name 'totals' is not defined");
  const snapshot = 'Compilation Error in snapshot s (s.sql)\n  Snapshot target is missing configured columns';
  const postgres = ['type "number" does not exist', 'could not create unique index "pk"'].map(refused);
  for (const text of [message, advice, python, snapshot, ...postgres])
    expect(maskedMessage(text, { keepsNumbers: false })).toBe(text);
});

test.each([
  [
    'snowflake',
    `select "Id", 'it\\'s Zed', $$Zed$$ -- Zed's\nfrom t2 where n = 4711.5`,
    `select "Id", '•', $$•$$ --${' •'}\nfrom t2 where n = •`,
  ],
  ['postgres', `select 'c:\\', e'Zed\\'s', 'Zed\nZed'`, `select '•', e'•', '•\n•'`],
  ['bigquery', 'select "Zed" from `a-1`.b', 'select "•" from `a-1`.b'],
  ['glue', 'select "Zed" from "a"."b"', 'select "•" from "a"."b"'],
  ['synapse', `select 'c:\\', 'Zed' from "a"`, `select '•', '•' from "a"`],
  [null, `select 'c:\\', 'Zed' from a`, `select '•`],
  [null, `select 'Zed`, `select '•`],
])('literals are masked in the SQL of %s', (adapter, sql, masked) =>
  expect(maskedSql(sql, adapter).replaceAll('••••••', '•')).toBe(masked),
);

test('Jinja keeps its refs, and vars their names', () => {
  const masked = maskedSql(
    `select '{{ var('who', 'Zed') }}', {{ var("n", 4711) }} from {{ ref('a') }}`,
    'snowflake',
    true,
  );
  expect(masked).toBe(`select '••••••', {{ var("n", ••••••) }} from {{ ref('a') }}`);
  expect(maskedYaml('{who: Zed, "n":4711, all: ["a, b: Zed", Zed]}')).toBe(
    '{who: "••••••", "n":"••••••", all: ["••••••", "••••••"]}',
  );
});

test('an empty selection under --warn-error is no fault of Jinja or YAML', () => {
  const message =
    "Compilation Error\n  The selection criterion 'nothing_here' does not match any enabled nodes";
  expect(kindOf(null, 'error', message).reason).toMatch(/^A selector matches no node/);
});

const materializing = (text) =>
  `Error executing materialization macro 'dbt.materialization_table_default' for model model.shop.orders: ${text}\n(in run/shop/models/orders.sql:1:13)`;

test.each([
  `[JinjaError (dbt1501)]: ${materializing("[Snowflake] 100038 (22018): Numeric value 'a' is not recognized")}`,
  'Failed to render SQL invalid operation: [Snowflake] 100071 (22000): Failed to cast variant value 7 to DATE',
  refused('Failed to parse input string "a"'),
])("a value that the warehouse refused is no fault of the project's Jinja: %s", (message) =>
  expect(kindOf('model', 'error', message).name).toBe('data'),
);

test.each([
  `dbt1014: ${materializing('[BigQuery] googleapi: Error 400: Syntax error: Unexpected ";" at [1:9], invalidQuery')}`,
  `Unhandled error while executing orders.sql\n('42000', "[42000] [Microsoft][ODBC Driver 18 for SQL Server][SQL Server]Incorrect syntax near ';'. (102)")`,
  'Unhandled error while executing \nTYPE_MISMATCH: line 1:8: Cannot apply operator: varchar + integer',
])('a statement is blamed without the words Database Error: %s', (message) => {
  const logged = [{ seq: 1, sql: 'select 1;', response: null }];
  expect(failingStatement({ status: 'error', resourceType: 'model', message }, logged)).toBe(logged[0]);
});

const jobLink =
  '(Query: https://console.cloud.google.com/bigquery?project=p&j=bq:EU:aB3-x&page=queryresults)';

test.each([
  `dbt1014: ${materializing(`It broke ${jobLink}`)}`,
  `[JinjaError (dbt1501)]: ${materializing('Failed to eval the compiled Jinja expression It broke')}`,
  '[JinjaError (dbt1501)]: It broke\n   0: <unknown>\n   1: clone3\n             at ./clone3.S:81:0\n',
  'Error materializing test test.shop.t (target/run/t.sql)\n  It broke\n  (in run/t.sql:1:1). Treating as failing test.',
  refused(':HTTPDriver for http://db:8123 returned response code 404)\n   It broke'),
])('the gist is the error alone in %j', (message) => expect(gistOf(message)).toBe('It broke'));

test("dbt 2.0's link to a job of BigQuery gives the query id", () =>
  expect(queryIdIn(`invalidQuery ${jobLink}`)).toBe('aB3-x'));

test.each([
  ['code', "[DependencyNotFound (dbt1048)]: Ref 'piers' not found in project."],
  ['code', '[UnresolvedIdentifier (dbt0227)]: No column FAIR found. Available are FARE'],
  ['code', "dbt0101: mismatched input 'form' expecting one of <EOF>, ';'"],
  [
    'unknown',
    '[UnresolvedIdentifier (dbt0227)]: No column FAIR found in the locally cached schema for the source',
  ],
])("%s, in dbt 2.0's own words: %s", (kind, message) =>
  expect(kindOf('model', 'error', message).name).toBe(kind),
);

test("dbt 2.0's position marks the source, where the word that it names first stands there", () => {
  const source = "select\n  fair,\n  {{ tidy('fair') }}\nfrom {{ ref('piers') }}";
  const lineOf = (message) => offendingSourceLine(message, source)?.line;
  const column = 'No column T.FAIR found. Available are T.FARE\n  --> ';
  expect(lineOf(`${column}models/trips.sql:2:3 (target/compiled/trips.sql:9:3)`)).toBe(2);
  expect(lineOf('Jinja macro or function `tidy` is unknown\n(in models\\trips.sql:3:3)')).toBe(3);
  expect(lineOf("Ref 'piers' not found in project.\n  --> models/trips.sql:4:6")).toBe(4);
  expect(lineOf(`${column}models/trips.sql:3:3`)).toBeUndefined();
  expect(lineOf(`${column}target/compiled/trips.sql:2:3`)).toBeUndefined();
});

test.each([
  ['data', 'seed', 'Row 0 has 3 values, but Table only has 2 columns.'],
  [
    'unknown',
    'unit_test',
    `Not able to get columns for unit test 'a' from relation "a" because the relation doesn't exist`,
  ],
])("not every compilation error is the fault of the project's code: %s", (name, type, text) => {
  expect(kindOf(type, 'error', `Compilation Error in ${type} a (a.yml)\n  ${text}`).name).toBe(name);
});

const uncompiled = (text) => `Compilation Error in model orders (models/orders.sql)\n  ${text}`;
const sharedInRun = (message) =>
  sharedMessage(message, { kind: kindOf('model', 'error', message), status: 'error', phase: 'run' });

test.each([
  ["'dict object' has no attribute 'jane_doe'", "'dict object' has no attribute ••••••"],
  ['dict object has no element 4711. This can happen', 'dict object has no element ••••••. This can happen'],
  [
    "Could not parse index config: at path ['unique']: 'jane' is not of type 'boolean'",
    "Could not parse index config: at path ['unique']: '••••••' is not of type 'boolean'",
  ],
])('a key or value in %s is masked', (text, expected) => {
  expect(sharedInRun(uncompiled(text))).toBe(uncompiled(expected));
});

test.each([
  "No materialization 'daily' was found for adapter duckdb! (searched types 'default' and 'duckdb')",
  "Invalid column name: 'total' in unit test fixture for 'orders'. Accepted columns for 'orders' are: ['id', 'sum']",
  "In dispatch: No macro named 'one' found within namespace: 'kit'\n  Searched for: 'shop.default__one', 'kit.default__one'",
  "macro 'dbt_macro__one' takes no keyword argument 'size'",
  "'dbt.context.providers.RuntimeDatabaseWrapper object' has no attribute 'fetch'",
])('dbt names only names in: %s', (text) => {
  expect(sharedInRun(uncompiled(text))).toBe(uncompiled(text));
});

test("a unit test's name and a seed's path do not hide the error", () => {
  const shared = sharedInRun(
    `An error occurred during execution of unit test 'sums'.\n Database Error\n  invalid input syntax for type integer: "jane"`,
  );
  expect(shared).toMatch(/'sums'.*invalid input syntax for type integer: "••••••"$/s);
  expect(sharedInRun(uncompiled('jane\n  > called by seed people (seeds/people.csv)'))).toBe(
    uncompiled('••••••\n  > called by seed people (seeds/people.csv)'),
  );
});
