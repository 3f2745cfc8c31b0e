import { userInfo } from 'node:os';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { Option } from 'commander';
import { SampleOf, SampleOrder } from '../../../shared/audit/review.ts';
import {
  checked,
  daysIn,
  GRACE_MINUTES,
  listIn,
  type ProjectChoice,
  type Scope,
  scopeOf,
  timesIn,
} from '../../../shared/audit/scope.ts';
import { WEEKDAYS } from '../../../shared/audit/time.ts';
import { packName } from '../../../shared/audit/words.ts';
import { Refusal } from '../../../shared/errors.ts';
import { counted } from '../../../shared/words.ts';
import { type AddCommand, EXIT } from '../command.ts';
import { printJson, printMessage, printTable, printText } from '../output.ts';
import { showingRebuild } from '../progress.ts';
import { snakeCased } from '../snake-case.ts';

type Texts =
  | 'out'
  | 'project'
  | 'target'
  | 'from'
  | 'to'
  | 'timeZone'
  | 'days'
  | 'times'
  | 'grace'
  | 'users'
  | 'fixHours'
  | 'sample'
  | 'seed'
  | 'reviewer';
type Options = Partial<Record<Texts, string> & Record<'originals' | 'rowValues' | 'json', boolean>> & {
  sampleOf: SampleOf;
};

/** A sample project is audited only when it is asked for, or is all there is. */
function chooseProject(projects: ProjectChoice[], wanted: string | undefined): ProjectChoice {
  const isWanted = ({ projectId, name, objectName }: ProjectChoice) =>
    !wanted || [projectId, name, objectName].some((known) => known?.toLowerCase() === wanted.toLowerCase());
  const named = projects.filter(isWanted);
  const real = named.filter(({ sample }) => !sample);
  const [only, ...others] = real.length > 0 ? real : named;
  if (only && others.length === 0) return only;
  if (projects.length === 0) throw new Refusal('The library has no runs. `runback import PATH` adds some.');
  const ids = (only ? [only, ...others] : projects).map(({ projectId }) => projectId).join(', ');
  throw new Refusal(
    `${only ? 'Several projects fit' : `No project is called ${wanted}`}. Give --project one of: ${ids}.`,
  );
}

function scopeFrom(project: ProjectChoice, options: Options): Scope {
  const { target, from, to, timeZone, days, times, grace, users, fixHours } = options;
  if (target !== undefined && !project.targets.includes(target))
    throw new Refusal(
      `${project.name} has no run with the target ${target}. Its targets are: ${project.targets.join(', ') || 'none'}.`,
    );
  const scope = scopeOf(project, { target, from, to, timeZone });
  const kept = scope.rules.schedule;
  const schedule = !(days || times || kept)
    ? null
    : {
        ...(kept ?? {
          days: [...WEEKDAYS],
          times: [],
          graceMinutes: GRACE_MINUTES,
          command: null,
          holidays: [],
          timeZone: scope.timeZone,
        }),
        ...(days && { days: daysIn(days) }),
        ...(times && { times: timesIn(times), timeZone: scope.timeZone }),
        ...(grace && { graceMinutes: Number(grace) }),
      };
  const rules = {
    ...scope.rules,
    schedule,
    ...(users && { users: listIn(users) }),
    ...(fixHours && { fixHours: Number(fixHours) }),
  };
  return scopeOf(project, { ...scope, rules });
}

async function asksForOriginals(): Promise<boolean> {
  if (!process.stdin.isTTY) {
    printMessage('The originals are left out, since they are not masked. --originals includes them.');
    return false;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const question =
    'The sampled originals are not masked, and may hold credentials and row values. Include them? [y/N] ';
  return /^y/i.test(await terminal.question(question).finally(() => terminal.close()));
}

export const addEvidence: AddCommand = (program, cli) => {
  program
    .command('evidence')
    .description("write an auditor's pack: a workbook, a report, sampled originals and their checksums")
    .option('--out <folder>', 'a new or empty folder (default: one named after the scope)')
    .option('--project <name>', 'by name or Snowflake object (default: the only one)')
    .option('--target <target>', 'default: prod, or the most used')
    .option('--from <day>', "the period's first day, as 2026-01-01 (default: that of the first run)")
    .option('--to <day>', "the period's last day (default: that of the last run)")
    .option('--time-zone <zone>', 'such as America/New_York (default: UTC)')
    .option('--days <days>', 'scheduled days, as daily or mon-fri,sun')
    .option('--times <times>', 'scheduled times, as 06:00,18:00')
    .option('--grace <minutes>', `how far from its time a run may start (default: ${GRACE_MINUTES})`)
    .option('--users <names>', 'who is expected to start runs, with commas')
    .option('--fix-hours <hours>', 'the time allowed to recover from a failure')
    .option('--sample <size>', 'first draw a sample, and record it in the journal')
    .addOption(new Option('--sample-of <items>', 'what to draw').choices(SampleOf.options).default('runs'))
    .option('--seed <seed>', "the sample's seed: any word or number")
    .option('--reviewer <name>', 'who draws it (default: your login name)')
    .option('--originals', "include the sampled runs' archives, unmasked (default: ask)")
    .option('--no-originals', 'leave them out')
    .option('--row-values', 'keep the row values that errors quote')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nA scope that was kept in the Audit screen replaces the defaults.')
    .action((options: Options, command) =>
      cli.withEngine(command, async (client) => {
        const project = chooseProject(
          await showingRebuild(client, () => client.audit.projects()),
          options.project,
        );
        const scope = scopeFrom(project, options);
        if (options.seed && !options.sample)
          throw new Refusal('--seed needs --sample, with the size of the sample.');
        if (options.grace && !scope.rules.schedule)
          printMessage('--grace has no effect without --days or --times.');
        if (!options.sample && (options.reviewer || command.getOptionValueSource('sampleOf') === 'cli'))
          printMessage('--sample-of and --reviewer have no effect without --sample.');
        if (options.sample) {
          const { sample, sampleOf, seed = '', reviewer = userInfo().username } = options;
          await client.audit.draw({
            scope,
            ...checked(SampleOrder, { of: sampleOf, size: Number(sample), seed, by: reviewer }),
          });
        }
        const hasSample = (await client.audit.samples({ scope })).length > 0;
        if (!hasSample)
          printMessage('No sample has been drawn for this period. --sample 25 --seed WORD draws one.');
        const pack = await client.audit.evidence({
          scope,
          folder: resolve(options.out ?? packName(project.name, scope)),
          originals: options.originals ?? (hasSample && (await asksForOriginals())),
          rowValues: options.rowValues ?? false,
          pdf: false,
        });
        if (options.json) printJson({ ...(snakeCased({ ...pack, scope }) as object), counts: pack.counts });
        else {
          printText(`Wrote ${counted(pack.files.length, 'file')} to ${pack.folder}`);
          printTable(['SHEET', 'ROWS'], Object.entries(pack.counts));
          printText(`The journal's latest hash: ${pack.journalHash}`);
        }
        if (pack.altered === 0) return;
        printMessage('The library has been altered, as the report says. `runback verify` names the files.');
        process.exitCode = EXIT.found;
      }),
    );
};
