import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { messageOf } from '../../shared/errors.ts';
import { startEngine } from '../engine/engine.ts';
import type { Host } from '../engine/host.ts';
import { type AddCommand, type Cli, EXIT } from './command.ts';
import { addSnapshot } from './commands/snapshot.ts';
import { printMessage } from './output.ts';

const commands: AddCommand[] = [addSnapshot];

/** Runs one command line and leaves its status in `process.exitCode`. */
export async function runProgram(args: string[], host: Host): Promise<void> {
  const cli: Cli = {
    host,
    async withEngine(_command, work) {
      const engine = startEngine(host);
      try {
        await work(engine.client);
      } finally {
        await engine.close();
      }
    },
  };
  const program = new Command('runback')
    .description(description)
    .version(version)
    .option('--library <dir>', 'the library to use (default: $RUNBACK_LIBRARY, or your application data)')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const addCommand of commands) addCommand(program, cli);

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) printMessage(`runback: ${messageOf(error)}`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.refused;
  }
}
