import { exactJson, keepingNumbers } from '../../../../shared/json-numbers.ts';

/** Shorter keys come first. */
const inStoredOrder = (a: string, b: string) =>
  Buffer.byteLength(a) - Buffer.byteLength(b) || Buffer.compare(Buffer.from(a), Buffer.from(b));

function spelled(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spelled).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return exactJson(value);
  const members = Object.entries(value).sort(([a], [b]) => inStoredOrder(a, b));
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}: ${spelled(member)}`).join(', ')}}`;
}

/** JSON as PostgreSQL gives it back from a `jsonb`, its numbers aside. What is no JSON stays as it is. */
export function jsonbText(written: string): string {
  try {
    return spelled(JSON.parse(keepingNumbers(written)));
  } catch {
    return written;
  }
}
