import * as z from 'zod';
import { Refusal } from '../errors.ts';
import { dayAfter, dayIn, daysBetween, isTimeZone, WEEKDAYS, type Weekday } from './time.ts';

const LONGEST_PERIOD_DAYS = 3660;

const Day = z.iso.date({ error: ({ input }) => `"${input}" is not a day. Write it as 2026-01-31.` });
const TimeZone = z.string().refine(isTimeZone, {
  error: ({ input }) => `"${input}" is not a time zone. Name one such as UTC or America/New_York.`,
});

/** When the job should run, as the user states it. */
export const Schedule = z.object({
  days: z.array(z.enum(WEEKDAYS)).min(1, 'Choose at least one day of the week.'),
  /** None means at any time of the day. */
  times: z.array(z.iso.time({ precision: -1 })).max(96, 'A schedule has at most 96 times a day.'),
  timeZone: TimeZone,
  graceMinutes: z
    .number('The allowed distance from a scheduled time is a number of minutes.')
    .min(0)
    .max(1440),
  /** Only this dbt command meets the schedule; any does if null. */
  command: z.string().nullable(),
  holidays: z.array(Day),
});
export type Schedule = z.infer<typeof Schedule>;

export const Rules = z.object({
  schedule: Schedule.nullable(),
  /** Who is expected to start runs. */
  users: z.array(z.string()),
  fixHours: z
    .number('The time to recover is a number of hours.')
    .positive('The time to recover must be above zero.')
    .nullable(),
  /** The Snowflake object of a project whose archives do not name one. */
  object: z.string().nullable(),
});
export type Rules = z.infer<typeof Rules>;

export const Scope = z
  .object({
    projectId: z.string(),
    /** Null only where no run names a target. */
    target: z.string().nullable(),
    from: Day,
    to: Day,
    timeZone: TimeZone,
    rules: Rules,
  })
  .refine(({ from, to }) => from >= '2000' && to < '3000', 'A period lies between the years 2000 and 2999.')
  .refine(({ from, to }) => from <= to, 'The period ends before it begins. Swap its days.')
  .refine(
    ({ from, to }) => !(daysBetween(from, to) >= LONGEST_PERIOD_DAYS),
    'A period is at most ten years long.',
  );
export type Scope = z.infer<typeof Scope>;

export interface ProjectChoice {
  projectId: string;
  name: string;
  objectName: string | null;
  sample: boolean;
  /** `prod` and its like first, then the most used. */
  targets: string[];
  commands: string[];
  firstRun: string | null;
  lastRun: string | null;
  /** The scopes that are kept in the library, one for each target, the newest first. */
  kept: Scope[];
}

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.infer<Schema> {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Refusal(error.issues.map(({ message }) => message).at(0) ?? error.message);
  return data;
}

const NO_RULES: Rules = { schedule: null, users: [], fixHours: null, object: null };

/** What is wanted, then what was kept, then all of the project's runs. */
export function scopeOf(
  project: ProjectChoice,
  wanted: { [Name in keyof Scope]?: Scope[Name] | undefined },
): Scope {
  const { projectId, targets, firstRun, lastRun } = project;
  const target = wanted.target ?? project.kept[0]?.target ?? targets[0] ?? null;
  const own = project.kept.find((scope) => scope.target === target);
  const kept = own ?? project.kept[0];
  const timeZone = checked(TimeZone, wanted.timeZone ?? kept?.timeZone ?? 'UTC');
  const to = checked(Day, wanted.to ?? kept?.to ?? dayIn(lastRun ?? Date.now(), timeZone));
  const [first, earliest] = [dayIn(firstRun ?? Date.now(), timeZone), dayAfter(to, 1 - LONGEST_PERIOD_DAYS)];
  return checked(Scope, {
    projectId,
    target,
    timeZone,
    from: wanted.from ?? kept?.from ?? [first, earliest].sort().at(-1),
    to,
    rules: wanted.rules ?? own?.rules ?? NO_RULES,
  });
}

/** `6:00 and 2.30 pm` as `06:00` and `14:30`. */
export function timesIn(text: string): string[] {
  const typed = text.replace(/\s+(?=[ap]m\b)|\band\b/gi, '').match(/[^\s,;]+/g) ?? [];
  const times = typed.map((word) => {
    const [, hour = '99', minute = '00', half] =
      /^(\d\d?)(?:[:.]?([0-5]\d)(?::00)?)?([ap]m)?$/i.exec(word) ?? [];
    if (Number(hour) > (half ? 12 : 23))
      throw new Refusal(`"${word}" is not a time of day. Write it as 06:00.`);
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
    return `${String(hours).padStart(2, '0')}:${minute}`;
  });
  return [...new Set(times)].sort();
}

export const listIn = (text: string): string[] =>
  text
    .split(/[,;\n]/)
    .map((item) => item.trim())
    .filter(Boolean);

/** The name under which a scope is kept as saved work. */
export const keptName = ({ projectId, target }: Scope): string =>
  `${target ?? 'scope'} of ${projectId}`.slice(0, 200).trim();

export const GRACE_MINUTES = 60;

/** `daily`, or `mon-fri,sun`. */
export function daysIn(text: string): Weekday[] {
  const placeOf = (word: string) => {
    const place = WEEKDAYS.findIndex((day) =>
      new RegExp(`^${day}(s|r|rs|[a-z]*days?)?\\.?$`, 'i').test(word.trim()),
    );
    if (place < 0)
      throw new Refusal(`"${word}" is not a day of the week. Write the days as daily or mon-fri,sun.`);
    return place;
  };
  const places = listIn(text.replace(/^daily$/i, 'mon-sun').replace(/(?<=\w) +(?=\w)/g, ',')).flatMap(
    (range) => {
      const [first = 0, last = first] = range.split(/[-–](.*)/, 2).map(placeOf);
      return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7);
    },
  );
  return WEEKDAYS.filter((_, place) => places.includes(place));
}
