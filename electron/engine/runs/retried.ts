/** A table of the command that each `dbt retry` repeated, which only its results name. */
export const RETRIED =
  '(select run_id, max(retried_command) as retried_command from store.parts where retried_command is not null group by run_id)';
