import { type Command, InvalidArgumentError } from 'commander';
import type { AddCommand, Cli } from '../command.ts';
import { printMessage, printText } from '../output.ts';
import { showingRebuild } from '../progress.ts';
import { importPaths } from './import.ts';

/** Serves the page until the process is told to stop. */
export function serveInBrowser(cli: Cli, command: Command, paths: string[], port = 0): Promise<void> {
  return cli.withEngine(command, async (client, engine) => {
    const { startWebServer } = await import('../web/server.ts');
    const server = await startWebServer(engine, port);
    engine.context.service('web server', () => server);
    const report =
      paths.length > 0 ? await showingRebuild(client, () => importPaths(client, paths)) : undefined;
    printText(server.address + (report?.runToOpen ? `#/runs/${encodeURIComponent(report.runToOpen)}` : ''));
    printMessage('Open that address in a browser. Ctrl+C stops Runback.');
    await server.closed;
  });
}

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('It must be a number up to 65535.');
  return Number(text);
}

export const addWeb: AddCommand = (program, cli) => {
  program
    .command('web')
    .description('serve the same interface to a browser on this machine')
    .argument('[path...]', 'archives to import first')
    .option('--port <number>', 'the port to listen on (default: any free one)', parsePort)
    .action((paths: string[], options: { port?: number }, command) =>
      serveInBrowser(cli, command, paths, options.port),
    );
};
