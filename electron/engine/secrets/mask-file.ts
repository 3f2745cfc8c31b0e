import { cleanText } from '../logs/clean-text.ts';
import { isCsvLog } from '../logs/csv-log.ts';
import { Masker } from './mask.ts';

/** JSON is masked string by string, since escapes hide line ends and quotes from the patterns. */
function maskedJson(text: string, masker: Masker): string {
  return text.replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g, (literal) => {
    try {
      const value: string = JSON.parse(literal);
      const masked = masker.logMessage(value);
      return masked === value ? literal : JSON.stringify(masked);
    } catch {
      return literal;
    }
  });
}

/** CSV hides quotes from the patterns by doubling them. */
const maskedCsv = (text: string, masker: Masker): string =>
  text.replace(/"([^"]*(?:""[^"]*)*)"/g, (cell, inside: string) =>
    inside.includes('""') ? `"${masker.text(inside.replaceAll('""', '"')).replaceAll('"', '""')}"` : cell,
  );

/** dbt's own events, and the JSON lines of a scheduler or a container. */
const JSON_LOG = /"invocation_id"|^\{"/m;

/** A whole file, or its start, for display. */
export function maskFile(path: string, raw: string): string {
  const masker = new Masker();
  let text = cleanText(raw);
  if (/\.csv$/i.test(path) || isCsvLog(text)) text = maskedCsv(text, masker);
  if (/\.json$/i.test(path) || JSON_LOG.test(text)) text = maskedJson(text, masker);
  return masker.logFile(text);
}
