import type { ImportedArchive, ImportReport } from './contract/library.ts';
import { counted } from './words.ts';

export interface ReportLine {
  tone: 'done' | 'note' | 'warning' | 'refused';
  text: string;
}

const MOST_NAMES = 3;

function some(paths: string[]): string {
  const more = paths.length - MOST_NAMES;
  return paths.slice(0, MOST_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function archiveLines({ name, runIds, newRuns, gaps, ignored, secrets }: ImportedArchive): ReportLine[] {
  const known = runIds.length - newRuns;
  const runs = counted(runIds.length, 'run') + (known > 0 ? `, ${known} already in the library` : '');
  const lines: ReportLine[] = [{ tone: 'done', text: `Imported ${name}: ${runs}.` }];
  for (const gap of gaps) lines.push({ tone: 'warning', text: `Left out: ${gap}` });
  if (ignored.length > 0)
    lines.push({ tone: 'note', text: `No run found in ${some(ignored)}. Logs are read as UTF-8.` });
  if (secrets.length > 0) {
    const text = `Credentials or connection details are in ${some(secrets)}. Runback hides them, but the library's copy of the original still holds them.`;
    lines.push({ tone: 'note', text });
  }
  return lines;
}

/** An import's report, the same in the window and on the command line. */
export const reportLines = ({ imported, skipped, refused }: ImportReport): ReportLine[] => [
  ...refused.map(({ reason }): ReportLine => ({ tone: 'refused', text: `Refused: ${reason}` })),
  ...imported.flatMap(archiveLines),
  ...skipped.map(
    ({ name, restored }): ReportLine => ({
      tone: 'note',
      text: restored
        ? `Restored ${name}: the library's copy was lost or changed.`
        : `Skipped ${name}: it is already in the library.`,
    }),
  ),
];

export const wasTakenWhole = ({ imported, refused }: ImportReport): boolean =>
  refused.length === 0 && imported.every(({ gaps }) => gaps.length === 0);
