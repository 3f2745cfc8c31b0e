#!/usr/bin/env node
import { dirname } from 'node:path';
import { nodeHost } from './node-host.ts';
import { runProgram } from './program.ts';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => {});

await runProgram(process.argv.slice(2), nodeHost(dirname(import.meta.dirname)));
