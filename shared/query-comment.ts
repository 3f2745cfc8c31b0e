/** dbt's own comment, which stands before or after each statement and says nothing about it. */
export const withoutQueryComment = (sql: string): string => sql.replace(/\/\* \{"app".*?\*\//s, '').trim();
