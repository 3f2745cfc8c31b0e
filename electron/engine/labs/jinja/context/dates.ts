import { fail, refuse } from '../../../jinja/errors.ts';
import { asInteger, asText, define, defineAll, own, Thing, type Value } from '../../../jinja/values.ts';

const FORM = /^(\d{4})-(\d\d)-(\d\d)(?: (\d\d):(\d\d):(\d\d)(?:\.(\d{1,6}))?(\+00:00)?)?$/;
const FIELDS = ['year', 'month', 'day', 'hour', 'minute', 'second'];

const NAMES: Record<string, Intl.DateTimeFormatOptions> = {
  B: { month: 'long' },
  b: { month: 'short' },
  A: { weekday: 'long' },
  a: { weekday: 'short' },
};

const DAY = 86_400;

const textOfInstant = (ms: number) => new Date(ms).toISOString().slice(0, -1).replace('T', ' ');
const msOf = (text: string) =>
  Date.parse(`${text.slice(0, 19).replace(' ', 'T')}${text.length > 10 ? 'Z' : ''}`);

/** Python's timedelta, in whole seconds. */
class Duration extends Thing {
  constructor(readonly seconds: number) {
    const days = Math.floor(seconds / DAY);
    super('timedelta', {
      members: { days: BigInt(days), seconds: BigInt(seconds - days * DAY), total_seconds: () => seconds },
    });
  }
}

function shifted(text: string, operator: string, other: Value): Value | undefined {
  const isDate = text.length === 10;
  if (operator === '-' && isDate && other instanceof Thing && other.type === 'date')
    return new Duration((msOf(text) - msOf(other.traits.text ?? '')) / 1000);
  if (!(other instanceof Duration) || (operator !== '+' && operator !== '-')) return undefined;
  const seconds = isDate ? Math.floor(other.seconds / DAY) * DAY : other.seconds;
  const ms = msOf(text) + (operator === '+' ? seconds : -seconds) * 1000;
  if (!(ms >= msOf('0001-01-01') && ms <= msOf('9999-12-31 23:59:59'))) fail('date value out of range');
  return dateOf(textOfInstant(ms).slice(0, isDate ? 10 : 19) + text.slice(19));
}

/** Python's date or datetime, from `2026-08-01` or `2026-08-01 06:00:00.5`, perhaps with `+00:00`. */
export function dateOf(written: string): Thing {
  const match = FORM.exec(written);
  if (!match) return new Thing(`date of ${written}`, {});
  const [, Y = '', m = '', d = '', hour, M = '00', S = '00', fraction = '', zone = ''] = match;
  const [H, f] = [hour ?? '00', fraction.padEnd(6, '0')];
  const day = `${Y}-${m}-${d}`;
  const text = hour ? `${day} ${H}:${M}:${S}${Number(f) ? `.${f}` : ''}${zone}` : day;
  const numbers = [Y, m, d, ...(hour ? [H, M, ...(Number(f) ? [S, f] : Number(S) ? [S] : [])] : [])].map(
    Number,
  );
  const type = hour ? 'datetime' : 'date';
  const midnight = new Date(msOf(day));
  const named = (options: Intl.DateTimeFormatOptions) =>
    midnight.toLocaleString('en-US', { ...options, timeZone: 'UTC' });
  const codes = { Y, m, d, H, M, S, f, y: Y.slice(2), '%': '%' };
  const weekday = BigInt((midnight.getUTCDay() + 6) % 7);
  const members: Record<string, Value> = {
    ...Object.fromEntries(
      [Y, m, d, ...(hour ? [H, M, S] : [])].map((part, at) => [FIELDS[at], BigInt(part)]),
    ),
    ...defineAll({
      'isoformat sep! timespec!': () => text.replace(' ', 'T'),
      'strftime format': (format) =>
        asText(format).replace(
          /%(.?)/g,
          (whole, code) => own(codes, code) ?? named(own(NAMES, code) ?? refuse(`${whole} in strftime()`)),
        ),
      weekday: () => weekday,
      isoweekday: () => weekday + 1n,
      'replace year? month? day? hour! minute! second! microsecond! tzinfo!': (
        year = BigInt(Y),
        month = BigInt(m),
        date = BigInt(d),
      ) => dateOf(checked([year, month, date]).traits.text + text.slice(10)),
      ...(hour && { date: () => dateOf(day) }),
    }),
  };
  // Python cannot order a time with a zone and one without, so they are of two types here.
  return new Thing(zone ? 'datetime with a time zone' : type, {
    members,
    text,
    key: text,
    calculate: (operator, other) => shifted(text, operator, other),
    repr: zone ? undefined : `datetime.${type}(${numbers.join(', ')})`,
  });
}

function checked(parts: Value[]): Thing {
  const [Y = '', m, d, ...time] = parts.map((part) => String(asInteger(part)).padStart(2, '0'));
  const text = `${Y.padStart(4, '0')}-${m}-${d} ${time.join(':')}`.trim();
  return msOf(text) >= msOf('0001-01-01') && textOfInstant(msOf(text)).startsWith(text)
    ? dateOf(text)
    : fail(`${text} is out of range`);
}

export const utcInstant = (date: Date): Thing => dateOf(`${textOfInstant(date.getTime())}+00:00`);

/** Only for ISO dates, written out in full. */
function strptime(text: Value, format: Value): Thing {
  const [, ...parts] = /^(\d{4})-(\d\d)-(\d\d)(?: (\d\d):(\d\d):(\d\d))?$/.exec(asText(text)) ?? [];
  return parts.length > 0 && format === (parts[3] ? '%Y-%m-%d %H:%M:%S' : '%Y-%m-%d')
    ? checked(parts.map((part) => BigInt(part ?? 0)))
    : refuse(`strptime() on '${text}' as '${asText(format)}'`);
}

const now = () => dateOf(textOfInstant(Date.now()));

/** The part of `modules.datetime` that the lab has. Its clock is in UTC. */
export const DATETIME_MODULE = new Thing('modules.datetime', {
  members: {
    date: new Thing('modules.datetime.date', {
      call: define('date year month day', (...parts) => checked(parts)),
      members: { today: () => dateOf(textOfInstant(Date.now()).slice(0, 10)) },
    }),
    datetime: new Thing('modules.datetime.datetime', {
      call: define('datetime year month day hour? minute? second? microsecond! tzinfo!', (...parts) =>
        checked(parts.slice(0, FIELDS.length).map((part) => part ?? 0n)),
      ),
      members: defineAll({
        'now tz?': (zone = null) => (zone === null ? now() : refuse('now() in a time zone')),
        'strptime date_string format': strptime,
        utcnow: now,
        today: now,
      }),
    }),
    timedelta: define(
      'timedelta days? seconds? microseconds? milliseconds? minutes? hours? weeks?',
      (...amounts) => {
        const units = [DAY, 1, 0, 0, 60, 3600, 7 * DAY];
        const secondsOf = (amount: Value | undefined, at: number) =>
          amount === undefined
            ? 0
            : typeof amount === 'bigint' && units[at]
              ? Number(amount) * units[at]
              : refuse('a timedelta with a fraction');
        return new Duration(amounts.map(secondsOf).reduce((sum, seconds) => sum + seconds));
      },
    ),
  },
});
