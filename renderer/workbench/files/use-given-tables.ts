import { useState } from 'react';
import { pickTableFiles } from '../../table-check/table-files.ts';
import { useDrop } from '../../ui/drop.ts';
import { isTablePath } from './table-paths.ts';

/** Table files that were dropped or picked, until the user has said what they are. */
export function useGivenTables() {
  const [paths, setPaths] = useState<string[]>([]);
  useDrop((dropped) => {
    const areTables = dropped.paths.every(isTablePath);
    // Exports may be dropped one at a time.
    if (areTables) setPaths([...new Set([...paths, ...dropped.paths])]);
    return areTables;
  });
  return {
    paths,
    pick: async () => setPaths(await pickTableFiles('Choose exports of the source or of the snapshot table')),
    clear: () => setPaths([]),
  };
}
