import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasSecretCue } from '../../../electron/engine/secrets/cues.ts';
import { asMaskedForIds, MASK, Masker, maskedAsInFormat1 } from '../../../electron/engine/secrets/mask.ts';
import { maskFile } from '../../../electron/engine/secrets/mask-file.ts';
import { MAY_HOLD_SECRET } from '../../../electron/engine/secrets/patterns.ts';
import { fileOf, filesIn, formatZip, libraryWith, textOf, zipOf } from '../../support/library.js';

const SECRET = 'hunter2Xq';

test.each([
  `create stage s url='s3://b' credentials=(AWS_KEY_ID='${SECRET}' aws_secret_key = '${SECRET}/+=')`,
  `credentials=(azure_sas_token='?sv=1&sig=${SECRET}') encryption=(master_key='${SECRET}')`,
  `alter user u set password = 'it''s ${SECRET}'`,
  `create role r with login password '${SECRET}'`,
  `create user u identified by "${SECRET}"`,
  `create secret (type s3, key_id '${SECRET}', secret '${SECRET}')`,
  `create secret s type = generic_string secret_string = '${SECRET}'`,
  `alter user u set password = $$${SECRET}$$`,
  `copy t from 's3://b' credentials 'aws_access_key_id=${SECRET};aws_secret_access_key=${SECRET}'`,
  `set s3_secret_access_key='${SECRET}'`,
  `attach 'postgres://me:${SECRET}@db.example.com/x'`,
  `attach 'host=db password=${SECRET} dbname=x'`,
  `https://x.blob.core.windows.net/c?sv=2020&sig=${SECRET}%3D`,
  `checksum: 1, vars: {'api_key': '${SECRET}'}, profile: `,
  `'invocation_command': 'dbt run --vars {db_password: ${SECRET}, day: 1}'`,
  `dbt run --vars "{\\"token\\": \\"${SECRET}\\"}"`,
  `outputs:\n    private_key_passphrase: ${SECRET}\r\n    threads: 4`,
  `password: correct horse ${SECRET}`,
  `{{ env_var('SNOWFLAKE_PASSWORD', '${SECRET}') }}`,
  `export DBT_ENV_SECRET_GIT=${SECRET}`,
  `Authorization: Bearer ${SECRET}${SECRET}`,
  `-----BEGIN PRIVATE KEY-----\n${SECRET}\n-----END PRIVATE KEY-----`,
  `copy t from 's3://b' access_key_id '${SECRET}' secret_access_key '${SECRET}' session_token '${SECRET}'`,
  `unload ('x') master_symmetric_key '${SECRET}'`,
  `set s3_secret_access_key to '${SECRET}'`,
  `alter role r password E'${SECRET}'`,
  `create user loader password = ${SECRET} must_change_password = false`,
  `set fs.azure.account.key.acme.dfs.core.windows.net=${SECRET}`,
  `set fs.s3a.secret.key=${SECRET}`,
  `set fs.s3a.access.key=${SECRET}`,
  `set spark.hadoop.fs.azure.account.oauth2.client.secret.acme.dfs.core.windows.net=${SECRET}`,
  `set fs.azure.sas.fixed.token.acme.dfs.core.windows.net = ${SECRET}`,
  `spark.conf.set("fs.s3a.secret.key", "${SECRET}")`,
  `create table t using jdbc options (user 'me', 'password' '${SECRET}')`,
  `spark.read.option("sfPassword", "${SECRET}")`,
  `Credentials in profile "shop", target "prod" invalid: ['${SECRET}'] is not of type 'string'`,
  `git clone https://:${SECRET}@dev.example.com/x https://${SECRET}${SECRET}@example.com/y`,
  `postgres://me:a/b@c${SECRET}@db.example.com/x`,
  `https://b.example.com/f?X-Amz-Signature=${SECRET}`,
  `'Authorization': 'Basic ${SECRET}${SECRET}'`,
  `curl -H "Authorization: Token ${SECRET}"`,
  `'invocation_command': 'dbt run --vars db_password: ${SECRET} --target prod'`,
  `dbt run-operation load --args {passphrase: correct ${SECRET}, day: 1}`,
  `execute immediate 'create stage s credentials=(aws_secret_key=''${SECRET}'')'`,
  `create login l with password=N'${SECRET}'`,
  `password = r"${SECRET}"`,
  `os.environ["DB_PASSWORD"] = "${SECRET}"`,
  `os.getenv('API_KEY', '${SECRET}')`,
  `os.environ.get("SLACK_TOKEN", default="${SECRET}")`,
  `create user u identified with sha256_password by '${SECRET}'`,
  `'Server = db; Uid = me; Password = ${SECRET}; Encrypt = yes'`,
  `password = """${SECRET}"""`,
  `'Driver=x;UID=me;PWD=a,${SECRET};Encrypt=yes'`,
  `Server=db;PWD={a;${SECRET}}}b};Encrypt=yes`,
  `attach 'host=db password=a&b)${SECRET} dbname=x'`,
  `select * from postgresql('db:5432', 'shop', 'orders', 'me', '${SECRET}')`,
  `create database d engine = MaterializedMySQL('db:3306', 'shop', 'me', '${SECRET}')`,
  `from remoteSecure('db', shop.orders, 'me', '${SECRET}')`,
  `from mongodb(\n  'db:27017',\n  'shop',\n  'orders',\n  'me',\n  '${SECRET}', 'id Int64')`,
  `vars: {'api_keys': ['a]', '${SECRET}']}`,
  `dbt run --vars {token: [a, ${SECRET}]}`,
  `API_KEYS = [\n  "a",\n  "${SECRET}",\n]`,
  `github_pat_${SECRET}${SECRET}${SECRET}`,
  `pgp_sym_encrypt(coalesce(lower(trim(email)), ')'), '${SECRET}')`,
  `select try_decrypt(\n  email,\n  '${SECRET}'\n)`,
  `encrypt_raw(email, to_binary('${SECRET}', 'hex'), iv)`,
  `hmac(id::text, '${SECRET}', 'sha256')`,
  `encrypt('aes-256-gcm', email, '${SECRET}')`,
  `EncryptByPassPhrase(N'${SECRET}', email)`,
  `vars: {'pii_salt': '${SECRET}'}`,
  `{{ env_var('DBT_PASS', '${SECRET}') }}`,
  `vars: {'slack_webhook': 'https://chat.example.com/${SECRET}'}`,
  `post('https://hooks.slack.com/services/T0/B0/${SECRET}${SECRET}')`,
  `get(url, auth=(user, "${SECRET}"))`,
  `loader --user me --password ${SECRET}`,
  `'eyJ${'a'.repeat(12)}.eyJ${'b'.repeat(12)}.${SECRET}-x'`,
  `https://maps.example.com/?key=AIza${SECRET.padEnd(35, 'x')}`,
  `Client("sk-proj-${SECRET.padEnd(60, 'x')}")`,
  `sk_live_${SECRET.padEnd(24, 'x')}`,
  `dbtc_${SECRET.padEnd(50, 'x')}`,
  `  account: ${SECRET}`,
  `Debugging connection:\n  "account": "${SECRET}",\n  "user": "${SECRET}"`,
])('hides the secret in %j', (text) => {
  const masker = new Masker();
  expect(masker.logMessage(text)).not.toContain(SECRET);
  expect(masker.found).toBe(true);
});

test.each([
  "select password_hash, token_type from users where token_type = 'bearer'",
  'from a join b on a.token=b.token and a.api_key = b.api_key',
  'select * from a join b on token=other_token',
  "{{ config(unique_key='id') }} select secret as s, access_key from t",
  'password: "{{ env_var(\'PASSWORD\') }}"',
  '  token: None',
  'frame[frame["token"] == "x"]',
  'os.getenv("PASSWORD", "")',
  "where token = '' or kind = '' or coalesce(secret = '','')",
  'set fs.azure.sas.token.provider.type.acme.dfs.core.windows.net=org.example.Provider',
  'from files fs join b on fs.token = b.token',
  "where kind in ('password', 'token')",
  '"model.shop.stg_token": ["source.shop.raw.tokens"]',
  'tokens = [word for word in text.split()]',
  'secrets:\n  - type: s3\n    region: eu-west-1',
  'secrets: [{type: s3}]',
  'api_keys:\n  - "{{ env_var(\'KEY\') }}"',
  'token:\n  description: what a session is known by',
  '"max_tokens": 4096',
  "from remote('db', shop, orders)",
  `Credentials in profile "shop", target "prod" invalid: 'many' is not of type 'integer'`,
  "location 'abfss://a-long-container-name@acme.dfs.core.windows.net/x'",
  "where region = 'ASIA' and url = 'https://example.com:8080/a@b'",
  "Parser Error: unexpected token: 'from'",
  "expected token 'in', got 'im'",
  'DETAIL:  Token "oak" is invalid.',
  'On model.shop.dim_credentials: COMMIT',
  '12:00:00.000001 [debug] [Thread-1 (]: On model.shop.stg_webhook: Close',
  'On list_db_top_secret: BEGIN',
  'Done. PASS=5 WARN=0',
  "where first_pass = 'y' and basalt = 'y'",
  "hmac(id::text, key_column, 'sha256')",
  "encrypt('aes-256-gcm', 'a value', key_column)",
  `encrypt(email, '{{ var("k") }}')`,
  "where kind in (decrypt(a), 'b')",
])('leaves %j as it is', (text) => {
  const masker = new Masker();
  expect(masker.logMessage(text)).toBe(text);
  expect(masker.found).toBe(false);
});

test.each([
  ["expected token 'in', got 'im'", `expected token '${MASK}', got 'im'`],
  ['DETAIL:  Token "oak" is invalid.', `DETAIL:  Token "${MASK}" is invalid.`],
])('a derived run id takes %j as the first release masked it', (text, released) => {
  expect(asMaskedForIds(new Masker().text(text))).toBe(released);
});

test('the quick scan finds what the pattern finds, in any case and at any place', () => {
  const words = `token|akia|key_id|encryption_key|apikey|password|passphrase|pwd|secret|credential|identified by|://|bearer |asia|dapi|ghp_|gho_|ghu_|ghs_|ghr_|xox|_pat_|glpat|signature=|basic |sig=|postgresql(|mysql(|mongodb(|remote|dbpass|snowflake_pass|salt|signing_key|license_key|webhook|crypt|hmac|auth = (|basicauth(|eyj|aiza|sk-|k_live_|dbtc_|dbtu_`;
  // The scan takes 65,536 characters at a time.
  const places = [0, 1, 30, ...Array.from({ length: 15 }, (_, before) => 2 ** 16 - before)];
  const missed = [...words.split('|'), ...words.toUpperCase().split('|')].filter((word) =>
    places.some((place) => !hasSecretCue('•'.repeat(place) + word)),
  );
  expect(missed).toEqual([]);

  const pieces = fc.array(fc.constantFrom(...words.match(/[^|]{1,3}/g), 'unique_', 'key', ' ', 'é'));
  fc.assert(
    fc.property(pieces, (parts) => hasSecretCue(parts.join('')) === MAY_HOLD_SECRET.test(parts.join(''))),
    { seed: 10, numRuns: 3000 },
  );
});

test.each([
  ['dbt.log', (message) => `12:00:00.000001 [info ] [MainThread]: ${message}`],
  ['console.txt', (message) => `12:00:00.000001  ${message}`],
  ['task.log', (message) => JSON.stringify({ event: `12:00:00  ${message}`, logger: 'task' })],
  ['export.csv', (message) => `timestamp,message\n1,"12:00:00  ${message.replaceAll('"', '""')}"`],
])('the file %s hides what its events hide', (path, written) => {
  const messages = [
    'dbt run --vars {"password": "hush, hush"}',
    'spark.read.option("sfPassword", "hush, hush")',
    'passphrase: hush, hush',
  ];
  for (const message of messages)
    expect(maskFile(path, written(message))).toBe(written(message.replace('hush, hush', MASK)));
  expect(maskFile(path, written('  host: hush'))).not.toContain('hush');
});

test.each([
  ['{"password": ¤, "day": 1}', '1234'],
  ["vars: {'db_password': ¤}", '1234'],
  ['connect(password=¤,user=me)', 'hush'],
  ['connect(password=¤).cursor()', 'hush'],
  ['vars:\n  private_key: |\n    ¤\n\n    ¤\n  day: 1', 'hush: hush'],
  ['vars:\r\n  token: >-\r\n    ¤\r\n  day: 1', 'hush'],
  ['vars:\n  api_keys:\n    - ¤\n    - ¤\n  day: 1', '"hush"'],
  ['vars:\r\n  api_keys:\r\n  - ¤\r\n  - ¤\r\n  day: 1', 'hush'],
])('hides no more than the secret in %j, and keeps its lines', (shape, secret) => {
  expect(new Masker().text(shape.replaceAll('¤', secret))).toBe(shape.replaceAll('¤', MASK));
});

test('keeps the names in a list of credentials', () => {
  const list = (value) => `credentials=(aws_key_id='${value}' aws_secret_key='${value}')`;
  expect(new Masker().text(list(SECRET))).toBe(list(MASK));
});

test("hides a value by its key, but not a seed column's type", () => {
  const config = (text, number) => ({
    meta: { api_token: text, password: number, api_keys: [text, number], secrets: [{ type: 's3' }] },
    column_types: { password: 'varchar' },
  });
  expect(JSON.parse(new Masker().json(config(SECRET, 1234)))).toEqual(config(MASK, MASK));
});

test('no view, node page or file shows a secret, and the report says where they are', async () => {
  const files = filesIn(formatZip('midnight'));
  const sql = `select /* password = '${SECRET}' */`;
  const planted = (path, from = 'select') => [path, textOf(files[path]).replaceAll(from, sql)];
  const debug = `00:00:59.000000 [info ] [MainThread]:   host: ${SECRET}\n`;
  const zip = zipOf({
    ...Object.fromEntries(['target/manifest.json', 'target/run_results.json'].map((path) => planted(path))),
    'logs/dbt.log': planted('logs/dbt.log')[1] + debug,
    'target/run/bakery/models/stg_loaves.sql': sql,
    'profiles.yml': `bakery:\n  anything: ${SECRET}`,
    '.env': `X=${SECRET}`,
    '.dbt/dbt_cloud.yml': `projects:\n  - token-value: ${SECRET}`,
    'vars.yml': `vars:\n  api_token: ${SECRET}`,
  });
  const library = await libraryWith(fileOf('run.zip', zip));
  const { client, report } = library;
  const runId = report.runToOpen;

  const shown = await Promise.all([
    ...(await client.sql.views()).map(({ name }) => library.sql(`from ${name}`)),
    ...(await client.runs.nodes({ runId })).rows.map(({ node }) => client.runs.node({ runId, node })),
    ...(await client.files.list({ runId })).rows.map((file) => client.files.read(file)),
  ]);
  expect(JSON.stringify(shown)).toContain(MASK);
  expect(JSON.stringify(shown)).not.toContain(SECRET);
  expect(report.imported[0].secrets.map((path) => path.split('/').at(-1)).sort()).toEqual([
    '.env',
    'dbt.log',
    'dbt_cloud.yml',
    'manifest.json',
    'profiles.yml',
    'run_results.json',
    'stg_loaves.sql',
    'vars.yml',
  ]);
});

test("an AWS secret that has no name is known by its place after the key's id", () => {
  const call = (id, secret) => `s3('https://b.example/a.csv', '${id}',\n  '${secret}', 'CSV')`;
  expect(new Masker().text(call(`AKIA${'X'.repeat(16)}`, 'aB3/+'.repeat(8)))).toBe(call(MASK, MASK));
});

test.each([
  "select * from s3('http://store:9000/tides.csv', 'ferry', 'hush-hush', 'CSV')",
  'dbt run --vars db_password: hush-hush -s orders',
  "execute immediate 'alter user u set password = ''hush-hush'''",
  '  UID: hush-hush',
  '  assume_role_external_id: hush-hush',
])('masks %s, but not in the text from which a run id is derived', (message) => {
  expect(new Masker().logMessage(message)).toBe(message.replace('hush-hush', MASK));
  expect(maskedAsInFormat1(message)).toBe(message);
});

test('a console keeps its run id, though the statements of a model named like a secret are no longer masked', async () => {
  const capture = `12:00:00  Running with dbt=1.9.0\n12:00:01  On model.shop.stg_token: COMMIT\n12:00:02  Done. PASS=1 WARN=0 ERROR=0 SKIP=0 TOTAL=1\n`;
  const library = await libraryWith(fileOf('a.log', capture));
  expect(await library.sql('select run_id, message from log_events where seq = 1')).toEqual([
    { run_id: 'derived-ab93fcbab6711e3d448c', message: 'On model.shop.stg_token: COMMIT' },
  ]);
});

test("ClickHouse's s3() without a key is left as it is", () => {
  const sql = "select * from s3('http://store:9000/tides.csv', 'CSV', 'height Float64', 'gzip')";
  expect(new Masker().text(sql)).toBe(sql);
});
