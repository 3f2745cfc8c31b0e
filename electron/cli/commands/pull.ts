import { InvalidArgumentError, Option } from 'commander';
import type { EngineClient } from '../../../shared/contract/index.ts';
import type { PullReport, RemoteExecution } from '../../../shared/contract/snowflake.ts';
import { messageOf, Refusal } from '../../../shared/errors.ts';
import { finalReport } from '../../../shared/final-report.ts';
import { flagText, MAY_BE_CREATOR, NO_PROJECTS, pullLines, timeLeft } from '../../../shared/pull-words.ts';
import { formatInstant } from '../../../shared/words.ts';
import { type AddCommand, EXIT } from '../command.ts';
import { printJson, printMessage, printTable, printText } from '../output.ts';
import { showingRebuild, showProgress } from '../progress.ts';
import { snakeCased } from '../snake-case.ts';

interface Options {
  connection?: string;
  role?: string;
  warehouse?: string;
  passcode?: string;
  browser: boolean;
  project?: string[];
  queryId?: string[];
  stage?: string[];
  live: boolean;
  days?: number;
  timeout?: number;
  deadline?: number;
  list?: true;
  json?: true;
}

const upTo =
  (most: number, isWhole = false) =>
  (text: string) => {
    const number = Number(text);
    if (number > 0 && number <= most && (!isWhole || Number.isInteger(number))) return number;
    throw new InvalidArgumentError(`Give a ${isWhole ? 'whole ' : ''}number above 0, up to ${most}.`);
  };

async function connect(client: EngineClient, options: Options): Promise<void> {
  const { connection, role, warehouse, passcode, browser: openBrowser, timeout: timeoutSeconds } = options;
  for await (const event of await client.snowflake.connect({
    connection,
    role,
    warehouse,
    passcode,
    openBrowser,
    timeoutSeconds,
  })) {
    if ('signOnUrl' in event) printMessage(`Sign on in a browser on this machine: ${event.signOnUrl}`);
  }
}

async function listProjects(client: EngineClient, { json }: Options): Promise<void> {
  const projects = await client.snowflake.projects();
  if (projects.length === 0) throw new Refusal(NO_PROJECTS);
  if (json) return printJson(snakeCased(projects));
  printTable(
    ['Project', 'dbt', 'Model', 'AUTO_COMPILE', 'DEFAULT_WRITEBACK'],
    projects.map((one) => [
      one.objectName,
      one.dbtVersion,
      one.model,
      flagText(one.autoCompile),
      flagText(one.defaultWriteback),
    ]),
  );
}

async function listExecutions(
  client: EngineClient,
  { project: projects = [], json }: Options,
): Promise<void> {
  const rows: (RemoteExecution & { project: string })[] = [];
  for (const project of projects) {
    for (let offset = 0, total = 1; offset < total; offset += 10_000) {
      const page = await client.snowflake.executions({ project, offset, limit: 10_000 });
      if (offset === 0) page.notes.forEach(printMessage);
      rows.push(...page.rows.map((row) => ({ project, ...row })));
      total = page.total;
    }
  }
  if (json) return printJson(snakeCased(rows));
  const firstColumn = projects.length > 1 ? 0 : 1;
  printTable(
    ['Project', 'Query id', 'Started', 'By', 'Command', 'State', 'Files', 'Expires in'].slice(firstColumn),
    rows.map((row) =>
      [
        row.project,
        row.queryId,
        row.startedAt && formatInstant(row.startedAt),
        row.mayBeCreator ? `${row.userName}?` : row.userName,
        row.deploy ? 'deploy' : row.command,
        row.state,
        row.standing,
        timeLeft(row),
      ].slice(firstColumn),
    ),
  );
  if (rows.some((row) => row.mayBeCreator)) printMessage(`? ${MAY_BE_CREATOR}`);
}

async function pull(client: EngineClient, options: Options): Promise<PullReport> {
  const { project, queryId: queryIds, stage: stages, days, deadline: deadlineMinutes } = options;
  const projects = project ?? (stages && !queryIds ? [] : undefined);
  const live = options.live && !queryIds;
  const events = await client.snowflake.pull({ projects, queryIds, stages, live, days, deadlineMinutes });
  return finalReport(events, showProgress).finally(() => showProgress(null));
}

function printReport(report: PullReport, { json }: Options): void {
  for (const { tone, text } of pullLines(report)) {
    if (tone !== 'done')
      printMessage(`${{ refused: 'Failed', warning: 'Warning', note: 'Note' }[tone]}: ${text}`);
    else if (!json) printText(text);
  }
  if (json) printJson(snakeCased(report));
  if (report.failures.length > 0) process.exitCode = EXIT.refused;
  else if (report.blindSpots.length > 0) process.exitCode = EXIT.found;
}

export const addPull: AddCommand = (program, cli) => {
  program
    .command('pull')
    .description('download from Snowflake the runs that the library lacks')
    .option('--connection <name>', 'from connections.toml or config.toml, or remembered by the window')
    .option('--role <role>', "instead of the connection's")
    .option('--warehouse <warehouse>', "instead of the connection's")
    .option(
      '--passcode <code>',
      'a one-time MFA passcode; SNOWFLAKE_PASSCODE keeps it out of the process list',
    )
    .option('--no-browser', 'for browser sign-on, only print the address')
    .option('--project <name...>', 'DATABASE.SCHEMA.NAME, or just the name (default: all)')
    .option('--query-id <id...>', 'only these runs')
    .option(
      '--stage <stage...>',
      'a folder or zip, as @database.schema.stage/path; projects too only if named',
    )
    .option('--no-live', "leave out the projects' live files")
    .option('--days <n>', 'how far back to look (default: 365)', upTo(365, true))
    .option(
      '--timeout <seconds>',
      'how long Snowflake may stay silent before a retry (default: 100)',
      upTo(86_400),
    )
    .option('--deadline <minutes>', 'stop after this long (default: 60)', upTo(10_080))
    .addOption(
      new Option(
        '--list',
        'download nothing: list the projects, or with --project their executions',
      ).conflicts(['queryId', 'stage', 'days']),
    )
    .option('--json', 'print the summary or the list as JSON')
    .addHelpText(
      'after',
      '\nExit status: 0 all is in the library, 1 runs may have been missed, 2 something failed.',
    )
    .action((options: Options, command) =>
      cli.withEngine(command, async (client) => {
        try {
          await connect(client, options);
          if (options.list) return await (options.project ? listExecutions : listProjects)(client, options);
          printReport(await showingRebuild(client, () => pull(client, options)), options);
        } catch (error) {
          if (options.list) throw error;
          // A scheduler gets its summary however early the pull failed.
          printReport(
            { sources: [], runIds: [], failures: [messageOf(error)], blindSpots: [], notes: [] },
            options,
          );
        } finally {
          await client.snowflake.disconnect();
        }
      }),
    );
};
