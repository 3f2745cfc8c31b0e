// Recognizes the line that starts a record, in each layout that dbt has written.

import { asObject, asText } from '../artifacts/lenient.ts';
import {
  type Banner,
  DAY,
  dayOf,
  FIRST_WORDS,
  type Layout,
  type LogRecord,
  parseInstant,
  timeOfDay,
} from './record.ts';

const COLOUR = String.raw`(?:\x1b\[[0-9;]{0,12}m){0,4}`;
const TIME = String.raw`(\d\d):(\d\d):(\d\d)(?:\.(\d{1,9}))?`;
const DATE = String.raw`(\d{4}-\d\d-\d\d)`;
const at = (pattern: string) => new RegExp(pattern, 'y');

const DEBUG_LINE = at(String.raw`${COLOUR}${TIME} \[([a-z]{4,5}) ?\](?: \[([^\]\n]{1,60})\])?: ?`);
const LEGACY_LINE = at(
  String.raw`${DATE} (\d\d):(\d\d):(\d\d)(?:[.,](\d{1,6}))? \(([^\n]{1,60}?)\): ?(?:${COLOUR}\d\d:\d\d:\d\d(?: \|(?: |(?=\s))|  ))?`,
);
const CONSOLE_LINE = at(String.raw`${COLOUR}${TIME}(?:  | ?(?=\r?\n))`);
const FIRST_MESSAGE = at(FIRST_WORDS);
const BANNER = at(
  String.raw`${COLOUR}={20,40} (?:${DATE}([ T]))?${TIME}(?:Z|\+00:00)? \| ([0-9a-f-]{36}) ={20,40}[ \r]{0,4}(?=\n)`,
);

/** The record begins with `record.message`, and goes on from `textStart` until the next head. */
export type LineHead = { record: LogRecord; textStart: number } | { banner: Banner; textStart: number };

export function textRecord(layout: Layout | null, time: number, fields: Partial<LogRecord> = {}): LogRecord {
  const { day = null, level = null, thread = null, message = '', invocationId = null, data = null } = fields;
  return { layout, time, day, level, thread, message, invocationId, data, asWritten: null };
}

/** `Thread-1 (worker)`, and the same cut to ten characters, are `Thread-1`. */
export function threadName(name: string): string {
  const end = name.indexOf(' ');
  return end < 0 ? name : name.slice(0, end);
}

function matchAt(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}

function jsonHead(text: string, start: number, end: number): LineHead | null {
  const line = text.slice(start, end);
  if (!line.includes('"invocation_id"')) return null;
  let event: Record<string, unknown>;
  try {
    event = asObject(JSON.parse(line));
  } catch {
    return null;
  }
  // dbt 1.4 moved these fields from the top level into `info`.
  const info = event.info ? asObject(event.info) : event;
  const instant = parseInstant(info.ts);
  if (instant === null || !('msg' in info)) return null;
  const data = asObject(event.data);
  const thread = asText(info.thread) ?? asText(info.thread_name);
  const record = textRecord('json', instant % DAY, {
    day: instant - (instant % DAY),
    level: asText(info.level),
    thread: thread && threadName(thread),
    message: asText(info.msg) ?? '',
    invocationId: asText(info.invocation_id),
    data: {
      name: asText(info.name),
      nodeId: asText(asObject(data.node_info ?? event.node_info).unique_id),
      status: asText(asObject(data.run_result).status),
      queryId: asText(data.query_id),
      invocationCommand: asText(asObject(data.args).invocation_command),
    },
  });
  return { record, textStart: end };
}

/** `inConsole` says that the last record was a console line; elsewhere a bare time is just text, as in SQL. */
export function lineHead(text: string, start: number, end: number, inConsole: boolean): LineHead | null {
  const first = text.charCodeAt(start);
  if (first === 0x7b) return jsonHead(text, start, end);
  if (first !== 0x1b && first !== 0x3d && (first < 0x30 || first > 0x39)) return null;

  let match = matchAt(DEBUG_LINE, text, start);
  if (match) {
    const thread = match[6] === undefined ? null : threadName(match[6]);
    const time = timeOfDay(match[1], match[2], match[3], match[4]);
    const record = textRecord(thread === null ? 'fusion' : 'core', time, { level: match[5], thread });
    return { record, textStart: DEBUG_LINE.lastIndex };
  }
  match = matchAt(LEGACY_LINE, text, start);
  if (match) {
    const time = timeOfDay(match[2], match[3], match[4], match[5]);
    const record = textRecord('legacy', time, { day: dayOf(match[1]), thread: threadName(match[6] ?? '') });
    return { record, textStart: LEGACY_LINE.lastIndex };
  }
  match = matchAt(BANNER, text, start);
  if (match) {
    const banner: Banner = {
      layout: match[2] === 'T' ? 'fusion' : 'core',
      invocationId: match[7] ?? '',
      time: timeOfDay(match[3], match[4], match[5], match[6]),
      day: dayOf(match[1]),
    };
    return { banner, textStart: end + 1 };
  }
  match = matchAt(CONSOLE_LINE, text, start);
  if (match && (inConsole || matchAt(FIRST_MESSAGE, text, CONSOLE_LINE.lastIndex))) {
    const record = textRecord('console', timeOfDay(match[1], match[2], match[3], match[4]));
    return { record, textStart: CONSOLE_LINE.lastIndex };
  }
  return null;
}

/** The time of day at which an invocation begins, if its first line or its banner stands at `start`. */
export function startingTime(text: string, start: number): number | undefined {
  const head = lineHead(text, start, text.indexOf('\n', start), false);
  if (!head || 'banner' in head) return head?.banner.time;
  const { message, time } = head.record;
  return matchAt(FIRST_MESSAGE, message || text.slice(head.textStart), 0) ? time : undefined;
}
