#!/usr/bin/env node
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { requireCached } from './code-cache.ts';
import { nodeHost } from './node-host.ts';

const args = process.argv.slice(2);
const host = nodeHost(dirname(import.meta.dirname));

// The snapshot commands work in a scratch process, which can start up while this one loads the program.
const early = args[0] === 'snapshot' ? [await host.startScratch()] : [];
const command = /^[a-z]+$/.exec(args[0] ?? '')?.[0] ?? 'other';
const cachePath = join(envPaths('Runback', { suffix: '' }).cache, 'code', command);
const { runProgram } = requireCached(
  join(import.meta.dirname, 'program.cjs'),
  cachePath,
) as typeof import('./program.ts');
await runProgram(args, { ...host, startScratch: async () => early.pop() ?? host.startScratch() });
early.pop()?.kill();
