/** The parts of a log that belong to no node. */
export const SECTIONS = {
  start: {
    title: 'Start',
    about: 'dbt reads its arguments, the profile and dbt_project.yml, and loads the adapter.',
  },
  parse: {
    title: 'Parse',
    about:
      "dbt reads the whole project, whatever was selected, to find each node's refs and config. It renders Jinja with execute false, so log() prints here, but run_query() does nothing. Partial parsing skips files that have not changed.",
  },
  run: {
    title: 'Outside any node',
    about:
      'Work for the run as a whole, such as listing the relations that exist, creating schemas and running an operation.',
  },
  finish: {
    title: 'Finish',
    about: 'dbt closes its connections, writes run_results.json and repeats each failure.',
  },
} as const;

export type Section = keyof typeof SECTIONS;

export const isSection = (name: string | undefined): name is Section =>
  name !== undefined && Object.hasOwn(SECTIONS, name);
