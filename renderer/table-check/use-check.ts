import { useRef, useState } from 'react';
import type {
  CheckReport,
  CheckSettings,
  ExportGlance,
  TableExport,
} from '../../shared/contract/table-check.ts';
import { engine } from '../engine/client.ts';
import { hasTimeColumns } from './settings-form.tsx';

export interface CheckState {
  table: TableExport;
  /** As given, or with the key that the ids revealed. */
  settings: CheckSettings;
  glance?: ExportGlance;
  isRunning?: boolean;
  report?: CheckReport;
  error?: unknown;
}

/** Looks at a table, and checks it as soon as its key and time columns are known. A new start cancels the last. */
export function useCheck() {
  const [state, setState] = useState<CheckState>();
  const running = useRef<AbortController>(null);

  async function start(table: TableExport, given: CheckSettings, knownGlance?: ExportGlance) {
    running.current?.abort();
    running.current = new AbortController();
    const { signal } = running.current;
    const update = (change: Partial<CheckState>) => {
      if (!signal.aborted) setState((before) => before && { ...before, ...change });
    };
    setState({ table, settings: given, glance: knownGlance, isRunning: true });
    try {
      const glance = knownGlance ?? (await engine.tableCheck.glance(table));
      const settings = { ...given, keys: given.keys.length > 0 ? given.keys : (glance.keys ?? []) };
      update({ glance, settings });
      if (settings.keys.length > 0 && hasTimeColumns(glance.columns, settings)) {
        update({ report: await engine.tableCheck.run({ ...table, settings }, { signal }) });
      }
    } catch (error) {
      update({ error });
    }
    update({ isRunning: false });
  }

  function cancel() {
    running.current?.abort();
    setState((before) => before && { ...before, isRunning: false });
  }

  return { state, start, cancel };
}
