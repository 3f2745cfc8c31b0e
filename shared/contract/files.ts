import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { type Page, PageRange } from './paging.ts';

export interface RunFile {
  archiveId: string;
  /** From the archive's root. */
  path: string;
  /** From the run's folder. */
  name: string;
  size: number | null;
  /** What the file is to this run, if it is one of dbt's records. */
  role: 'own' | 'other run' | null;
}

/** Masked text, or the reason why there is none. */
export type FileText = { text: string; cut: boolean } | { text: null; why: string };

const file = z.object({ archiveId: z.string(), path: z.string() });

export const filesContract = {
  /** The files in the folders that hold this run's records, or in all of their archives. */
  list: oc
    .input(
      PageRange.extend({
        runId: z.string(),
        search: z.string().optional(),
        wholeArchive: z.boolean().default(false),
      }),
    )
    .output(type<Page<RunFile>>()),
  read: oc.input(file).output(type<FileText>()),
  /** A whole text file, masked, piece by piece. */
  export: oc.input(file).output(type<AsyncIteratorObject<string, void>>()),
};
