import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { ConnectionOptions } from 'snowflake-sdk';
import type { ConnectionForm, SignIn } from '../../../shared/contract/snowflake.ts';
import { Refusal } from '../../../shared/errors.ts';
import { typedPath } from '../typed-path.ts';
import type { Settings } from './definitions.ts';

/** The driver's options, with those that only signing in needs kept apart. */
export interface Login {
  options: ConnectionOptions;
  credentials: ConnectionOptions;
}

const SIGN_INS: Record<string, SignIn | undefined> = {
  SNOWFLAKE_JWT: 'key-pair',
  PROGRAMMATIC_ACCESS_TOKEN: 'token',
  EXTERNALBROWSER: 'browser',
  USERNAME_PASSWORD_MFA: 'password',
  SNOWFLAKE: 'password',
  OAUTH: 'token',
};

const keyFileOf = (settings: Settings) => settings.private_key_file ?? settings.private_key_path;

function authenticatorOf(settings: Settings): string {
  const named = settings.authenticator?.toUpperCase() ?? 'SNOWFLAKE';
  // As in the Python connector, a key needs no authenticator beside it.
  return named === 'SNOWFLAKE' && (keyFileOf(settings) || settings.private_key_raw) ? 'SNOWFLAKE_JWT' : named;
}

export const formOf = (settings: Settings): ConnectionForm => ({
  account: settings.account ?? '',
  user: settings.user ?? settings.username,
  signIn: SIGN_INS[authenticatorOf(settings)] ?? 'browser',
  keyFile: keyFileOf(settings),
  role: settings.role,
  warehouse: settings.warehouse,
});

export const settingsOf = ({ signIn, keyFile, ...same }: ConnectionForm): Settings => ({
  ...same,
  authenticator:
    signIn === 'password' ? 'SNOWFLAKE' : Object.keys(SIGN_INS).find((name) => SIGN_INS[name] === signIn),
  private_key_file: signIn === 'key-pair' ? keyFile : undefined,
});

/** The other authenticators contact identity providers or the clouds' metadata addresses. */
export function whyUnusable(settings: Settings): string | null {
  if (!settings.account) return 'It names no account.';
  if (SIGN_INS[authenticatorOf(settings)]) return null;
  return `Runback does not sign in with ${settings.authenticator}. Use a key pair, an access token, browser sign-on or a password.`;
}

export function secretIn(settings: Settings): string | undefined {
  return {
    'key-pair': settings.private_key_file_pwd ?? settings.private_key_passphrase ?? settings.private_key_pass,
    token: settings.token ?? (settings.token_file_path ? undefined : settings.password),
    browser: undefined,
    password: settings.password,
  }[formOf(settings).signIn];
}

/** People paste an account's address, or Snowsight's, as often as they type its identifier. */
export function addressOf({
  account = '',
  host,
  port,
  protocol = 'https',
  region,
}: Settings): ConnectionOptions {
  const snowsight = /^(?:https:\/\/)?app\.snowflake\.com\/([^/]+)\/([^/#?]+)/i.exec(account);
  if (snowsight) {
    const [, first = '', second] = snowsight;
    return { account: /[-.]/.test(first) ? `${second}.${first}` : `${first}-${second}` };
  }
  const isAddress = /^https?:\/\/|\.snowflakecomputing\./i.test(account);
  if (!isAddress && !host)
    return { account: region && !account.includes('.') ? `${account}.${region}` : account };
  const written = host
    ? `${protocol}://${host}${port ? `:${port}` : ''}`
    : account.replace(/^(?!https?:)/i, 'https://');
  if (!URL.canParse(written))
    throw new Refusal(`${written} is not an address. Check the account, host and port.`);
  const url = new URL(written);
  if (url.protocol !== 'https:' && !/^(127\.0\.0\.1|localhost|\[::1\])$/.test(url.hostname))
    throw new Refusal(`${url.origin} would get your credentials unencrypted. Use https.`);
  // With its port, which browser sign-on would otherwise drop.
  return {
    account: isAddress ? (url.hostname.split('.')[0] ?? '') : account,
    host: url.host,
    accessUrl: url.origin,
  };
}

const present = (options: Record<string, unknown>): ConnectionOptions =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value));

/** What is given as a file but is none may be the key or token itself, which no message must repeat. */
function fileOfSecret(typed: string): string {
  const path = typedPath(typed);
  if (isAbsolute(path) || existsSync(path)) return path;
  throw new Refusal("The key or token file cannot be found. Give the file's whole path, not its content.");
}

function credentialsOf(settings: Settings, secret: string | undefined, passcode: string | undefined) {
  const { signIn, keyFile } = formOf(settings);
  const { private_key_raw: privateKey, token_file_path: tokenFile } = settings;
  const lacking = (what: string, variable: string) =>
    new Refusal(
      `The connection has no ${what}. Give it in the window, the connection's file or ${variable}.`,
    );
  if (signIn === 'browser') return {};
  if (signIn === 'key-pair') {
    if (!keyFile && !privateKey) throw lacking('private key file', 'SNOWFLAKE_PRIVATE_KEY_FILE');
    return { privateKey, privateKeyPath: keyFile && fileOfSecret(keyFile), privateKeyPass: secret };
  }
  if (signIn === 'token') {
    if (!secret && !tokenFile) throw lacking('token', 'SNOWFLAKE_TOKEN');
    return { token: secret?.trim(), tokenFilePath: tokenFile && fileOfSecret(tokenFile) };
  }
  if (!secret) throw lacking('password', 'SNOWFLAKE_PASSWORD');
  return {
    password: secret,
    passcode: passcode || settings.passcode,
    passcodeInPassword: settings.passcode_in_password === 'true',
  };
}

/** All that a message must not repeat. */
export function secretsOf({ options, credentials }: Login): string[] {
  const { password, passcode, token, privateKey, privateKeyPass } = credentials;
  return [password, passcode, token, privateKey, privateKeyPass, options.proxyPassword].flatMap(
    (secret) => secret || [],
  );
}

/** Only these settings reach the driver, so a file cannot switch on what Runback switches off. */
export function loginOf(settings: Settings, secret: string | undefined, passcode: string | undefined): Login {
  const unusable = whyUnusable(settings);
  if (unusable) throw new Refusal(`The connection cannot be used. ${unusable}`);
  const { user, role, warehouse } = formOf(settings);
  const options = present({
    ...addressOf(settings),
    authenticator: authenticatorOf(settings),
    username: user,
    role,
    warehouse,
    proxyHost: settings.proxy_host,
    proxyPort: Number(settings.proxy_port),
    proxyUser: settings.proxy_user,
    proxyPassword: settings.proxy_password,
  });
  return { options, credentials: present(credentialsOf(settings, secret, passcode)) };
}
