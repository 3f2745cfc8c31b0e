import { generateKeyPairSync } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { addressOf } from '../../../electron/engine/snowflake/login.ts';
import { PASSWORD, TOKEN } from '../../support/snowflake/stand-in.js';
import { SHOP, standInAndLibrary } from './connected.js';

// Tests must not write to the keychain of whoever runs them.
const keychain = vi.hoisted(() => ({ entries: new Map(), isThere: true }));
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    constructor(_, name) {
      if (!keychain.isThere) throw new Error('no secret service');
      this.name = name;
    }
    getPassword = async () => keychain.entries.get(this.name) ?? null;
    setPassword = async (secret) => keychain.entries.set(this.name, secret);
    deletePassword = async () => keychain.entries.delete(this.name);
  },
}));

test('connections come from both files and the environment, and no secret leaves with them', async () => {
  const { snowflake, client, connect } = await standInAndLibrary();
  snowflake.define({
    both: { role: 'FIRST' },
    cloud: { authenticator: 'workload_identity' },
    asks: { password: null },
  });
  const config = join(snowflake.home, 'config.toml');
  const table = (name) =>
    `[connections.${name}]\naccount = "acme"\nhost = "127.0.0.1"\nprivate_key_path = "~/k.p8"\n`;
  writeFileSync(config, `\ufeffdefault_connection_name = "cli"\n${table('both')}${table('cli')}`, {
    mode: 0o600,
  });
  vi.stubEnv('SNOWFLAKE_CONNECTIONS_BOTH_WAREHOUSE', 'OWN');
  vi.stubEnv('SNOWFLAKE_ROLE', 'GENERAL');
  const offered = await client.snowflake.connections();
  expect(offered.connections).toMatchObject([
    {
      name: 'both',
      role: 'FIRST',
      warehouse: 'OWN',
      signIn: 'password',
      secretIn: 'definition',
      isDefault: false,
    },
    { name: 'cloud', unusable: expect.stringContaining('does not sign in with workload_identity') },
    { name: 'asks', secretIn: null },
    { name: 'cli', role: 'GENERAL', signIn: 'key-pair', isDefault: true, source: config },
  ]);
  expect(JSON.stringify(offered)).not.toContain(PASSWORD);
  await expect(connect({ connection: 'asks' })).rejects.toThrow(/has no password.*SNOWFLAKE_PASSWORD/);
  await expect(connect({ connection: 'other' })).rejects.toThrow('Name one of: both, cloud, asks, cli.');

  writeFileSync(config, table('acme.prod'));
  expect((await client.snowflake.connections()).problems).toEqual([
    expect.stringContaining('[acme.prod] is not a connection'),
  ]);

  writeFileSync(config, `[connections.cli]\npassword = "${PASSWORD}\n`);
  const [problem] = (await client.snowflake.connections()).problems;
  expect(problem).toMatch(/config.toml is not valid TOML at line 2/);
  expect(problem).not.toContain(PASSWORD);
  if (process.platform === 'win32') return;
  chmodSync(join(snowflake.home, 'connections.toml'), 0o666);
  await expect(connect({ connection: 'both' })).rejects.toThrow('chmod 600');
});

test.each([
  [{ account: 'myorg-prod' }, { account: 'myorg-prod' }],
  [{ account: 'xy123', region: 'eu-west-1' }, { account: 'xy123.eu-west-1' }],
  [{ account: 'https://app.snowflake.com/myorg/prod/#/homepage' }, { account: 'myorg-prod' }],
  [{ account: 'app.snowflake.com/us-east-2.aws/xy123/worksheets' }, { account: 'xy123.us-east-2.aws' }],
  [
    { account: 'XY123.eu-west-1.snowflakecomputing.com/console' },
    {
      account: 'xy123',
      host: 'xy123.eu-west-1.snowflakecomputing.com',
      accessUrl: 'https://xy123.eu-west-1.snowflakecomputing.com',
    },
  ],
])('the account in %j', (settings, address) => expect(addressOf(settings)).toEqual(address));

test('credentials never travel unencrypted', () => {
  expect(() => addressOf({ account: 'acme', host: 'example.invalid', protocol: 'http' })).toThrow(
    'Use https',
  );
});

test('each way of signing in works, and says what to do when it does not', async () => {
  const { snowflake, client, connect } = await standInAndLibrary();
  const form = (signIn, more) => ({ account: snowflake.url, user: 'ADA', signIn, ...more });
  const logging = join(snowflake.home, 'logging.json');
  writeFileSync(logging, JSON.stringify({ common: { log_level: 'TRACE', log_path: snowflake.home } }), {
    mode: 0o600,
  });
  vi.stubEnv('SF_CLIENT_CONFIG_FILE', logging);

  await expect(connect({ secret: 'not it' })).rejects.toThrow(/user name or password is wrong.*390100/);
  snowflake.passcode = '123456';
  await expect(connect()).rejects.toThrow('wants a second factor');
  vi.stubEnv('SNOWFLAKE_PASSCODE', '123456');
  await expect(connect({ passcode: '654321' })).rejects.toThrow('wants a second factor');
  expect(await connect()).toMatchObject({ user: 'ADA' });

  snowflake.addProject(SHOP, { dbt_version: { variant: '1 + 1' } });
  expect(await client.snowflake.projects()).toMatchObject([{ dbtVersion: '1 + 1' }]);

  const refused = await connect({ connection: form('token'), secret: 'stale-one' }).catch((error) => error);
  expect(refused.message).toMatch(/did not accept the token.*invalid: ••••••/);

  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const keyFile = join(snowflake.home, 'key.p8');
  writeFileSync(
    keyFile,
    privateKey.export({ type: 'pkcs8', format: 'pem', cipher: 'aes-256-cbc', passphrase: 'sesame' }),
  );
  snowflake.publicKey = publicKey;
  const pasted = privateKey.export({ type: 'pkcs8', format: 'der' }).toString('base64');
  const mistaken = await connect({ connection: form('key-pair', { keyFile: pasted }) }).catch(
    (error) => error,
  );
  expect(mistaken.message).toMatch(/Give the file's whole path, not its content.$/);
  const connection = form('key-pair', { keyFile: `"${keyFile}"` });
  await expect(connect({ connection })).rejects.toThrow('Give its passphrase');
  expect(await connect({ connection, secret: 'sesame' })).toMatchObject({ user: 'ADA' });

  await client.snowflake.disconnect();
  expect(snowflake.paths.at(-1)).toBe('/session');
  expect(snowflake.paths.filter((path) => path.includes('telemetry'))).toEqual([]);
  expect(readdirSync(snowflake.home).sort()).toEqual(['connections.toml', 'key.p8', 'logging.json']);
  expect(keychain.entries.size).toBe(0);
});

test('a secret is kept only when asked, only in the keychain, and for one account', async () => {
  const { snowflake, client, connect } = await standInAndLibrary();
  const connection = { account: snowflake.url, user: 'ADA', signIn: 'token' };
  const names = async () => (await client.snowflake.connections()).connections.map(({ name }) => name);

  keychain.isThere = false;
  expect((await connect({ connection, secret: TOKEN, remember: true })).notice).toMatch(
    /Nothing was remembered.*no keychain/,
  );
  expect(await names()).toEqual(['default']);

  keychain.isThere = true;
  await connect({ connection, secret: TOKEN, remember: true, role: 'READER' });
  const name = `ADA@${snowflake.url}`;
  expect([...keychain.entries.values()]).toEqual([TOKEN]);
  const files = readdirSync(snowflake.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')).join()).not.toContain(
    TOKEN,
  );
  expect(await connect({ connection: name })).toMatchObject({ role: 'READER' });
  await expect(connect({ connection: { ...connection, user: 'EVE' } })).rejects.toThrow('has no token');

  await client.snowflake.forget({ name });
  expect([keychain.entries.size, await names()]).toEqual([0, ['default']]);
});
