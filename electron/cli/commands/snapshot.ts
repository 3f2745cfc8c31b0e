import type { AddCommand } from '../command.ts';

const subcommands: AddCommand[] = [];

export const addSnapshot: AddCommand = (program, cli) => {
  const snapshot = program.command('snapshot').description('replay a dbt snapshot, or check its table');
  for (const addSubcommand of subcommands) addSubcommand(snapshot, cli);
};
