import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { createORPCClient } from '@orpc/client';
import { Refusal } from '../../../shared/errors.ts';
import type { Faulty, LessonEntry } from '../../../shared/lessons/lesson.ts';
import { fileNamesOf } from '../../../shared/snapshots/scenario.ts';
import { importArchives } from '../library/import.ts';
import { libraryAccess } from '../library/with-library.ts';
import { type EngineContext, procedure } from '../procedure.ts';
import { scratchFor } from '../scratch/scratch.ts';
import { loadLesson } from './load.ts';
import { findOut } from './probes/find-out.ts';
import {
  allLessons,
  builtInFolder,
  entryOf,
  keepLesson,
  lessonById,
  lessonFilesAmong,
  readLessonFile,
} from './shelf.ts';
import { solveLesson } from './solve.ts';
import { readSource } from './source.ts';
import type { Workshop } from './workshop.ts';

const QUERY_SECONDS = { writtenOut: 10, files: 60 };

/** With this file beside it a lesson's archive has an id of its own, so it never stands in for a real import. */
const MARK = 'imported-by-a-lesson.md';

const workshopOf = (context: EngineContext, signal?: AbortSignal): Workshop => ({
  host: context.host,
  client: createORPCClient({ call: (path, input) => context.call(path, input, signal) }),
});

const { lessons } = procedure;

export default lessons.router({
  list: lessons.list.handler(async ({ context }) => {
    const entries = [];
    for (const given of await allLessons(workshopOf(context))) {
      const { file } = readSource(given.text);
      if (file) entries.push(entryOf(given, file));
      // The idle page asks for this list, and a click must not wait for all of it.
      await setImmediate();
    }
    return entries;
  }),

  add: lessons.add.handler(async ({ context, input, signal }) => {
    const workshop = workshopOf(context, signal);
    const outcomes: (LessonEntry | Faulty)[] = [];
    for (const given of await lessonFilesAmong(input.paths)) {
      const key = await solveLesson(workshop, given, false);
      if ('mistakes' in key) outcomes.push(key);
      else {
        const { steps: _, ...entry } = key.lesson;
        await keepLesson(workshop, entry.id, given);
        outcomes.push(entry);
      }
    }
    return outcomes;
  }),

  text: lessons.text.handler(
    async ({ context, input }) => (await lessonById(workshopOf(context), input.id)).text,
  ),

  open: lessons.open.handler(async ({ context, input, signal }) => {
    const workshop = workshopOf(context, signal);
    const loaded = await loadLesson(workshop, await lessonById(workshop, input.id));
    return 'mistakes' in loaded ? loaded : loaded.lesson;
  }),

  solve: lessons.solve.handler(async ({ context, input: { lesson, withTables }, signal }) => {
    const workshop = workshopOf(context, signal);
    const given = 'id' in lesson ? await lessonById(workshop, lesson.id) : await readLessonFile(lesson.path);
    return solveLesson(workshop, given, withTables);
  }),

  importRuns: lessons.importRuns
    .use(libraryAccess({ needsIndex: false, restartable: false }))
    .handler(
      async ({ context: { library, host }, input: { path }, signal = new AbortController().signal }) => {
        const name = basename(path);
        const files = [
          { path: name, diskPath: path },
          { path: MARK, diskPath: join(builtInFolder(host), 'runs', MARK) },
        ];
        const inputs = [{ name, origin: 'A lesson', files }];
        const options = { sample: true, asGuest: library.state.readOnly, signal, onProgress() {} };
        const { imported, skipped, refused } = await importArchives(
          library,
          { inputs, refused: [] },
          options,
        );
        const [archive] = [...imported, ...skipped];
        if (!archive) throw new Refusal(refused[0]?.reason ?? `${name} could not be imported.`);
        return archive.archiveId;
      },
    ),

  probe: lessons.probe.handler(({ context, input: { subject, probes }, signal }) =>
    Promise.all(probes.map((probe) => findOut(workshopOf(context, signal), subject, probe))),
  ),

  // A process of its own, so that a query which never ends does not hold up the workbench.
  query: lessons.query.handler(({ context, input }) =>
    scratchFor(context, 'lessons').run((client) => client.lessons.query(input), {
      seconds: QUERY_SECONDS[fileNamesOf(input.input.scenario).length > 0 ? 'files' : 'writtenOut'],
    }),
  ),
});
