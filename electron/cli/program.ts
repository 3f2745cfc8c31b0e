import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { description, version } from '../../package.json';
import { messageOf } from '../../shared/errors.ts';
import { startEngine } from '../engine/engine.ts';
import type { Host } from '../engine/host.ts';
import { type AddCommand, type Cli, EXIT } from './command.ts';
import { addApp } from './commands/app.ts';
import { addArchives } from './commands/archives.ts';
import { addBackup } from './commands/backup.ts';
import { addDiff } from './commands/diff.ts';
import { addEvidence } from './commands/evidence.ts';
import { addExport } from './commands/export.ts';
import { addImport } from './commands/import.ts';
import { addLesson } from './commands/lesson.ts';
import { addLocate } from './commands/locate.ts';
import { addLog } from './commands/log.ts';
import { addPull } from './commands/pull.ts';
import { addRuns } from './commands/runs.ts';
import { addShow } from './commands/show.ts';
import { addSnapshot } from './commands/snapshot.ts';
import { addSql } from './commands/sql.ts';
import { addVerify } from './commands/verify.ts';
import { addWeb } from './commands/web.ts';
import { printMessage } from './output.ts';

const commands: AddCommand[] = [
  addApp,
  addWeb,
  addImport,
  addRuns,
  addShow,
  addLog,
  addArchives,
  addSql,
  addSnapshot,
  addDiff,
  addExport,
  addPull,
  addLocate,
  addEvidence,
  addVerify,
  addBackup,
  addLesson,
];

/** These close the engine first, so that a temporary library is deleted. */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** An unset shell variable must not make the current folder the library. */
function nonEmpty(folder: string): string {
  if (folder === '') throw new InvalidArgumentError('Name a folder.');
  return folder;
}

export function programOn(host: Host): Command {
  const cli: Cli = {
    host,
    async withEngine(command, work) {
      const engine = startEngine(host, command.optsWithGlobals());
      const stop = (signal: NodeJS.Signals) =>
        engine.close().finally(() => process.kill(process.pid, signal));
      for (const signal of STOP_SIGNALS) process.once(signal, stop);
      try {
        await work(engine.client, engine);
      } finally {
        await engine.close();
        for (const signal of STOP_SIGNALS) process.off(signal, stop);
      }
    },
  };
  const program = new Command('runback')
    .description(description)
    .version(version)
    .option(
      '--library <dir>',
      'the library to use (default: $RUNBACK_LIBRARY, or your application data)',
      nonEmpty,
    )
    .addOption(new Option('--temporary', 'use a fresh library that is deleted on exit').conflicts('library'))
    .addOption(new Option('--read-only', 'open the library without changing it').conflicts('temporary'))
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const addCommand of commands) addCommand(program, cli);
  return program;
}

/** Runs one command line and leaves its status in `process.exitCode`. */
export async function runProgram(args: string[], host: Host): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', () => {});
  try {
    await programOn(host).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) printMessage(`runback: ${messageOf(error)}`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.refused;
  }
}
