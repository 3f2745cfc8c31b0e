export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** Only for the places where DuckDB takes no bound parameter, such as COPY's target and SET. */
export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;
