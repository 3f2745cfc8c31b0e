export type Layout = 'legacy' | 'core' | 'fusion' | 'json' | 'console' | 'fusion_console' | 'query_log';

export const SECOND = 1_000_000;
export const HOUR = 3600 * SECOND;
export const DAY = 24 * HOUR;

export const isConsole = (layout: string | null): boolean =>
  layout === 'console' || layout === 'fusion_console';

/** dbt 2.0's console has no times, unless a scheduler stamped its lines. */
export const isUntimed = ({ layout, dated }: { layout: string | null; dated: boolean }): boolean =>
  layout === 'fusion_console' && !dated;

/** A longer record goes on as further records, so that no single one can exhaust memory. */
export const LONGEST_RECORD = 4 * 1024 ** 2;

/** How an invocation's first message begins. dbt Cloud's names no version. */
export const FIRST_WORDS = String.raw`Running (?:with dbt|dbt\.\.\.)`;

/** What a JSON event says beyond its text. */
export interface EventData {
  name: string | null;
  nodeId: string | null;
  status: string | null;
  queryId: string | null;
  invocationCommand: string | null;
}

/** Only a JSON event says that `log()` or `print()` wrote it. */
export const isFromJinja = (data: EventData | null): boolean =>
  data !== null &&
  /^(?:Jinja(?:LogInfo|LogDebug|DebugInfo)|MacroEvent(?:Info|Debug)|PrintEvent)$/.test(data.name ?? '');

/** One log entry with all its lines, in the same form for every layout. */
export interface LogRecord {
  /** Null for text that stands before any entry, as in a log that was cut. */
  layout: Layout | null;
  /** Microseconds since midnight. */
  time: number;
  /** Midnight of its date, in microseconds since 1970, if the line gives one. */
  day: number | null;
  level: string | null;
  thread: string | null;
  message: string;
  invocationId: string | null;
  data: EventData | null;
  /** The message before it was masked or taken out of another program's log, if it was. Only ever hashed, for a run's id. */
  asWritten: string | null;
  /** From a stream of its own, which a derived run id leaves out. */
  isApart?: true;
}

/** The line of `=` that opens an invocation. */
export interface Banner {
  layout: 'core' | 'fusion';
  invocationId: string;
  time: number;
  day: number | null;
}

/** The number in the first `count` digits, padded with zeros. `Number` is several times slower, and every log line has four. */
function digitsOf(text: string, count = text.length): number {
  let value = 0;
  for (let at = 0; at < count; at++) value = value * 10 + (at < text.length ? text.charCodeAt(at) - 0x30 : 0);
  return value;
}

export const timeOfDay = (hours = '', minutes = '', seconds = '', fraction = ''): number =>
  ((digitsOf(hours) * 60 + digitsOf(minutes)) * 60 + digitsOf(seconds)) * SECOND + digitsOf(fraction, 6);

export function dayOf(date: string | undefined): number | null {
  const milliseconds = date ? Date.parse(date) : Number.NaN;
  return Number.isNaN(milliseconds) ? null : milliseconds * 1000;
}

const INSTANT = /^(\d{4}-\d\d-\d\d)[T ](\d\d):(\d\d):(\d\d)(?:\.(\d+))?(?:([+-])(\d\d):?(\d\d))?/;

/** Microseconds since 1970, which a Date would cut to milliseconds. dbt's times without a zone are UTC. */
export function parseInstant(text: unknown): number | null {
  const match = typeof text === 'string' ? INSTANT.exec(text) : null;
  const day = dayOf(match?.[1]);
  if (!match || day === null) return null;
  const offset = (match[6] === '-' ? -1 : 1) * timeOfDay(match[7], match[8]);
  return day + timeOfDay(match[2], match[3], match[4], match[5]) - offset;
}
