import { randomUUID } from 'node:crypto';
import { ProjectRow } from '../../../shared/contract/library.ts';
import { Refusal } from '../../../shared/errors.ts';
import { procedure } from '../procedure.ts';
import { writeProjects } from './catch-up.ts';
import type { Change } from './journal.ts';
import type { Library } from './library.ts';
import { withLibrary } from './with-library.ts';

const listProjects = (library: Library) =>
  library.db.rows(
    ProjectRow,
    `select project_id, arg_max(project, position) as name, arg_max(object_name, position) as object_name,
      arg_max(adapter, position) as adapter, bool_or(sample) as sample, count(*) as runs
    from store.run_list group by project_id order by name nulls last, project_id`,
  );

function change(library: Library, made: Change): Promise<void> {
  return library.write(async () => {
    library.record([made]);
    await library.db.transaction((queries) => writeProjects(queries, library.holdings));
    library.announce();
  });
}

export const projectsRouter = procedure.projects.router({
  list: procedure.projects.list.use(withLibrary).handler(({ context }) => listProjects(context.library)),

  rename: procedure.projects.rename
    .use(withLibrary)
    .handler(({ context, input }) => change(context.library, { type: 'project-renamed', ...input })),

  merge: procedure.projects.merge.use(withLibrary).handler(async ({ context: { library }, input }) => {
    const projects = await listProjects(library);
    const [from, into] = [input.from, input.into].map((id) =>
      projects.find(({ projectId }) => projectId === id),
    );
    if (!from || !into || from === into) throw new Refusal('Choose two different projects of this library.');
    if (from.sample !== into.sample)
      throw new Refusal('The sample project cannot be merged with a real one.');
    await change(library, { type: 'projects-merged', ...input });
  }),

  split: procedure.projects.split
    .use(withLibrary)
    .handler(({ context, input }) =>
      change(context.library, { type: 'project-split', projectId: randomUUID(), ...input }),
    ),
});
