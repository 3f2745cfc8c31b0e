import { Option } from 'commander';
import { type RunFilter, type RunRow, RunStatus } from '../../../shared/contract/runs.ts';
import { formatInstant, formatSeconds, shortId } from '../../../shared/words.ts';
import { allRows } from '../all-rows.ts';
import type { AddCommand } from '../command.ts';
import { printJson, printMessage, printTable } from '../output.ts';
import { showingRebuild } from '../progress.ts';
import { snakeCased } from '../snake-case.ts';

export function printRuns(runs: RunRow[]): void {
  printTable(
    ['RUN', 'STARTED', 'PROJECT', 'TARGET', 'COMMAND', 'STATUS', 'NODES', 'FAILED', 'TOOK'],
    runs.map((run) => [
      shortId(run.runId),
      run.startedAt ? formatInstant(run.startedAt) : 'unknown',
      run.project,
      run.target,
      run.command,
      run.status,
      run.results,
      run.failed,
      formatSeconds(run.durationS),
    ]),
  );
}

export const addRuns: AddCommand = (program, cli) => {
  program
    .command('runs')
    .description("list the library's runs, newest first")
    .option('--project <name>', 'only this project, by name or Snowflake object')
    .option('--command <command>', 'only this dbt command, such as build')
    .option('--target <target>', 'only this target')
    .addOption(new Option('--status <status>', 'only this status').choices(RunStatus.options))
    .option('--json', 'print rows of the runs view as JSON')
    .action(({ json, project, ...filter }: RunFilter & { json?: true; project?: string }, command) =>
      cli.withEngine(command, async (client) => {
        const isWanted = (run: RunRow) =>
          !project ||
          [run.project, run.objectName].some((name) => name?.toLowerCase() === project.toLowerCase());
        const listRuns = () => allRows((range) => client.runs.list({ ...filter, ...range }));
        const runs = (await showingRebuild(client, listRuns)).filter(isWanted);
        if (json) printJson(snakeCased(runs));
        else if (runs.length > 0) printRuns(runs);
        else if (project || Object.keys(filter).length > 0) printMessage('No run matches.');
        else printMessage('No runs. `runback import PATH` adds some.');
      }),
    );
};
