import { messageOf } from '../../shared/errors.ts';
import { NOT_A_SCENARIO, type ReplayInput } from '../../shared/snapshots/scenario.ts';
import { engine } from '../engine/client.ts';
import { pickFiles } from '../engine/files.ts';
import { useDrop } from '../ui/drop.ts';
import { hrefOf, navigate } from '../ui/route.ts';
import { isTablePath } from './files/table-paths.ts';

/** Scenarios from files, and why a file could not be opened, for as long as the window is open. */
export const opened: (ReplayInput | Error)[] = [];

export function showOpened(input: ReplayInput | Error): void {
  navigate(hrefOf(['snapshots', 'opened', String(opened.push(input) - 1)]));
}

export const readScenario = (path: string): Promise<ReplayInput | Error> =>
  engine.replay.open({ path }).catch((error) => new Error(messageOf(error)));

export async function pickScenario() {
  const { paths } = await pickFiles({ title: 'Open a scenario', extensions: ['yml', 'yaml', 'json'] });
  const path = paths.find((picked) => !isTablePath(picked));
  if (path) showOpened(await readScenario(path));
}

const DBT_FILE = /(manifest|run_results|catalog|sources|graph_summary)[^\\/]*\.json$/i;

/** Opens a scenario that is dropped on any screen, alone or with its tables. Other files are left to the import. */
export function useScenarioDrop(): void {
  useDrop(
    async ({ paths }) => {
      const [path, ...others] = paths.filter((given) => !isTablePath(given));
      if (!path || others.length > 0 || !/\.(json|ya?ml)$/i.test(path) || DBT_FILE.test(path)) return false;
      const input = await readScenario(path);
      if (input instanceof Error && input.message.endsWith(NOT_A_SCENARIO)) return false;
      showOpened(input);
      return true;
    },
    { fallback: true },
  );
}
