import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from '../real-dbt.js';

/** `twin` is a second name for the schema of `dev`. */
const SCHEMAS = { dev: 'dev', prod: 'prod', twin: 'dev' };

/** Has real dbt work through the day. `runs/` then has a log for each run, and `growing/` one log that grows. */
export function recordDay(folder, invocations, server = { type: 'duckdb', path: 'farm.duckdb' }) {
  const outputs = Object.fromEntries(
    Object.entries(SCHEMAS).map(([target, schema]) => [target, { ...server, schema, threads: 2 }]),
  );
  writeFileSync(join(folder, 'day.json'), JSON.stringify({ outputs, invocations }));
  execFileSync(program('python'), [join(import.meta.dirname, 'record_day.py')], {
    cwd: folder,
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, DO_NOT_TRACK: '1', TZ: 'UTC' },
  });
  cpSync(join(folder, 'runs'), join(folder, 'growing'), { recursive: true });
  let log = '';
  for (const run of readdirSync(join(folder, 'growing')).sort()) {
    const path = join(folder, 'growing', run, 'logs/dbt.log');
    log += readFileSync(path, 'utf8');
    writeFileSync(path, log);
  }
}
