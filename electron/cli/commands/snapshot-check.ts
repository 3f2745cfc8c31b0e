import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { EngineClient } from '../../../shared/contract/index.ts';
import type { CheckReport, CheckSettings, Finding, Key } from '../../../shared/contract/table-check.ts';
import { Refusal } from '../../../shared/errors.ts';
import { checkSettingsOf } from '../../../shared/snapshots/check-settings.ts';
import {
  keyInWords,
  sizeInWords,
  splitKey,
  verdictInWords,
  WHAT_A_TABLE_HIDES,
} from '../../../shared/snapshots/check-words.ts';
import { essentialConfig, META_ROLES, type MetaRole } from '../../../shared/snapshots/config.ts';
import { PITFALLS } from '../../../shared/snapshots/pitfalls.ts';
import { type AddCommand, EXIT } from '../command.ts';
import { printJson, printMessage, printText } from '../output.ts';
import { addTableOptions, tableAnswersOf } from '../table-options.ts';

interface Options {
  key?: string[];
  marker?: string;
  meta?: Partial<Record<MetaRole, string>>;
  updatedAt?: string;
  exportedAt?: string;
  snapshot?: string;
  run?: string;
  allKeys?: boolean;
  json?: boolean;
}

const KEYS_SHOWN = 10;

function addMetaName(pair: string, names: Options['meta']): Options['meta'] {
  const [, given, name] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
  const role = META_ROLES.find((known) => known === given?.toLowerCase());
  if (!role)
    throw new Refusal(
      `--meta takes ROLE=NAME, where ROLE is one of ${META_ROLES.join(', ')}; not "${pair}".`,
    );
  return { ...names, [role]: name };
}

async function settingsInLibrary(
  engine: EngineClient,
  name: string,
  run: string | undefined,
): Promise<CheckSettings> {
  const runId = run && (await engine.runs.get({ runId: run })).runId;
  const snapshots = await engine.runs.snapshots({ runId });
  const [found, namesake] = snapshots.filter(
    (snapshot) => snapshot.name === name || snapshot.uniqueId === name,
  );
  if (!found) {
    const names = [...new Set(snapshots.map((snapshot) => snapshot.name))].join(', ') || 'none';
    throw new Refusal(`${run ? `Run ${run}` : 'The library'} has no snapshot ${name}. It has: ${names}.`);
  }
  if (namesake)
    throw new Refusal(`Several projects have a snapshot ${name}. Choose one of their runs with --run.`);
  printMessage(`Using the config of ${found.uniqueId} from run ${found.manifestRunId}.`);
  return checkSettingsOf(essentialConfig(found.config), found.adapter);
}

async function settingsOf(engine: EngineClient, options: Options): Promise<CheckSettings> {
  if (options.run && !options.snapshot) throw new Refusal('--run goes with --snapshot NAME.');
  const known = options.snapshot ? await settingsInLibrary(engine, options.snapshot, options.run) : undefined;
  const keys = options.key?.flatMap(splitKey) ?? known?.keys;
  if (!keys?.length)
    throw new Refusal('Name the key with --key COLUMN, or take it from the library with --snapshot NAME.');
  return {
    ...known,
    keys,
    marker: options.marker?.toLowerCase() === 'null' ? null : (options.marker ?? known?.marker),
    metaColumns: { ...known?.metaColumns, ...options.meta },
    updatedAt: options.updatedAt ?? known?.updatedAt,
    exportedAt: options.exportedAt,
  };
}

type FullFinding = Finding & { keys: Key[] };

function findingInWords({ severity, pitfall, otherPitfalls, symptoms, keys, keyCount }: FullFinding): string {
  const { name, cause, fix } = PITFALLS[pitfall];
  const more =
    keyCount > keys.length ? `, and ${(keyCount - keys.length).toLocaleString('en')} more (--all-keys)` : '';
  const lines = [
    ...symptoms.map((symptom, index) => [index === 0 ? 'Found' : '', symptom]),
    ['Keys', `${keys.map(keyInWords).join(', ')}${more}`],
    [severity === 'fault' ? 'Likely cause' : 'Possible cause', cause],
    ...otherPitfalls.map((other) => ['Or', PITFALLS[other].cause]),
    ['Fix', fix],
  ];
  const body = lines.map(([label = '', text]) => `  ${label.padEnd(16)}${text}`);
  return [`${severity.toUpperCase()}: ${name}`, ...body].join('\n');
}

function printReport(report: CheckReport, findings: FullFinding[], json: boolean | undefined): void {
  if (json) {
    printJson({
      rows: report.rowCount,
      keys: report.keyCount,
      open_versions: report.openCount,
      key_columns: report.keyColumns,
      marker: report.marker,
      notes: report.notes,
      findings: findings.map(({ severity, pitfall, symptoms, otherPitfalls, keys }) => ({
        severity,
        pitfall,
        ...PITFALLS[pitfall],
        other_causes: otherPitfalls,
        symptoms,
        keys,
      })),
    });
    return;
  }
  const head = [`${verdictInWords(report)} in ${sizeInWords(report)}.`, ...report.notes].join('\n');
  printText([head, ...findings.map(findingInWords), WHAT_A_TABLE_HIDES].join('\n\n'));
}

export const addSnapshotCheck: AddCommand = (snapshot, cli) => {
  const check = snapshot
    .command('check')
    .description('check an exported snapshot table; exits 1 on a fault, not on a hint')
    .usage('<file...> [options]')
    .argument('[file...]', 'the export: CSV, gzipped parts, Parquet or JSON lines, or a folder of parts')
    .option('--key <column...>', "the snapshot's unique_key: columns or SQL expressions")
    .option('--marker <time>', 'dbt_valid_to_current, as a time or SQL, or "null" (default: inferred)')
    .option('--meta <role=name...>', 'renamed meta columns, such as dbt_valid_to=valid_until', addMetaName)
    .option('--updated-at <column>', "the snapshot's updated_at (default: inferred)")
    .option('--exported-at <time>', 'when the table was exported, which proves a start to be in the future')
    .option('--snapshot <name>', 'take the config from this snapshot in the library')
    .option('--run <run>', "the run whose config --snapshot takes (default: the snapshot's newest)")
    .option('--all-keys', `list every key of a finding, not the first ${KEYS_SHOWN}`)
    .option('--json', 'print JSON, with every key');
  addTableOptions(check).action((files: string[], options: Options, command: Command) =>
    cli.withEngine(command, async (engine) => {
      if (files.length === 0)
        throw new Refusal(
          'Name the export before --key, which takes every word after it: runback snapshot check FILE --key COLUMN',
        );
      const report = await engine.tableCheck.run({
        paths: files.map((file) => resolve(file)),
        answers: tableAnswersOf(command),
        settings: await settingsOf(engine, options),
      });
      const findings: FullFinding[] = [];
      for (const finding of report.findings) {
        const limit = options.json || options.allKeys ? finding.keyCount : KEYS_SHOWN;
        const keys = await engine.tableCheck.keys({ checkId: report.checkId, findingId: finding.id, limit });
        findings.push({ ...finding, keys });
      }
      printReport(report, findings, options.json);
      if (findings.some(({ severity }) => severity === 'fault')) process.exitCode = EXIT.found;
    }),
  );
};
