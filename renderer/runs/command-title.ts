export const commandTitle = (command: string | null): string =>
  command ? `dbt ${command}` : 'Unknown command';
