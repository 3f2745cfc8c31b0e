#!/usr/bin/env node
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { THREAD_POOL } from '../../shared/thread-pool.ts';
import { requireCached } from './code-cache.ts';
import { nodeHost } from './node-host.ts';

Object.assign(process.env, THREAD_POOL);

const args = process.argv.slice(2);
const host = nodeHost(dirname(__dirname));

// The snapshot commands work in a scratch process, which can start up while this one loads the program.
const early = args[0] === 'snapshot' ? [host.startScratch()] : [];
const command = /^[a-z]+$/.exec(args[0] ?? '')?.[0] ?? 'other';
const cachePath = join(envPaths('Runback', { suffix: '' }).cache, 'code', command);
const program = requireCached(join(__dirname, 'program.js'), cachePath) as typeof import('./program.ts');
program
  .runProgram(args, { ...host, startScratch: () => early.pop() ?? host.startScratch() })
  .then(async () => (await early.pop())?.kill());
