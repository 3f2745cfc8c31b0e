import type { Source } from './project.ts';

/** dbt logs its arguments without quotes, so the SQL is taken to end with its last tag. */
const INLINE = / --(?:sql|inline)[ =](.*(?:\}\}|%\}))/s;

/** The Jinja given to `run-operation --sql`, or to `--inline`. No manifest holds it. */
export function inlineSql(commandLine: string | null, project: string | null): Source | undefined {
  const code = INLINE.exec(commandLine ?? '')?.[1];
  if (!code) return undefined;
  const owner = {
    ...{
      uniqueId: 'inline_query',
      resourceType: 'sql_operation',
      name: 'inline_query',
      package: project,
      code,
    },
    ...{ alias: null, path: null, materialized: null, preHooks: null, postHooks: null },
    ...{ isBatched: null, overloads: null, tested: null },
  };
  return { id: owner.uniqueId, owner, hook: null, code };
}
