import type { AddCommand } from '../command.ts';
import { addSnapshotCheck } from './snapshot-check.ts';
import { addSnapshotReplay } from './snapshot-replay.ts';

const subcommands: AddCommand[] = [addSnapshotReplay, addSnapshotCheck];

export const addSnapshot: AddCommand = (program, cli) => {
  const snapshot = program.command('snapshot').description('replay a dbt snapshot, or check its table');
  for (const addSubcommand of subcommands) addSubcommand(snapshot, cli);
};
