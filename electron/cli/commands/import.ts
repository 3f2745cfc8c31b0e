import { resolve } from 'node:path';
import type { EngineClient } from '../../../shared/contract/index.ts';
import type { ImportReport } from '../../../shared/contract/library.ts';
import { finalReport } from '../../../shared/final-report.ts';
import { reportLines, wasTakenWhole } from '../../../shared/import-words.ts';
import { type AddCommand, EXIT } from '../command.ts';
import { printJson, printMessage } from '../output.ts';
import { showingRebuild, showProgress } from '../progress.ts';
import { snakeCased } from '../snake-case.ts';

/** Imports, and says on standard error what became of each archive. */
export async function importPaths(client: EngineClient, paths: string[]): Promise<ImportReport> {
  const events = await client.library.import({ paths: paths.map((path) => resolve(path)) });
  const report = await finalReport(events, showProgress).finally(() => showProgress(null));
  for (const { text } of reportLines(report)) printMessage(text);
  return report;
}

export const addImport: AddCommand = (program, cli) => {
  program
    .command('import')
    .description('import zips, folders and loose files into the library')
    .argument('<path...>')
    .option('--json', 'print the report as JSON')
    .action((paths: string[], options: { json?: true }, command) =>
      cli.withEngine(command, async (client) => {
        await client.library.expectImport({ thenExits: true });
        const report = await showingRebuild(client, () => importPaths(client, paths));
        if (options.json) printJson(snakeCased(report));
        if (!wasTakenWhole(report)) process.exitCode = EXIT.refused;
      }),
    );
};
