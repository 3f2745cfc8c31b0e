const DAY = 86_400_000;

export const timeOf = (clock: number): string => new Date(clock).toISOString().slice(11, 23);

export const zonedTimeOf = (clock: number, { startedAt }: { startedAt: string | null }): string =>
  `${timeOf(clock)} ${startedAt ? 'UTC' : 'log time'}`;

/** The first and last millisecond that a typed time of day covers, on the day that puts it nearest to `near`. */
export function spanOf(typed: string | undefined, near: number): [from: number, to: number] | undefined {
  const match = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,3}))?)?$/.exec(typed?.trim() ?? '');
  if (!match) return undefined;
  const [, hours, minutes, seconds, fraction] = match;
  const time =
    ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds ?? 0)) * 1000 +
    Number((fraction ?? '').padEnd(3, '0'));
  const length = fraction ? 10 ** (3 - fraction.length) : seconds ? 1000 : 60_000;
  const from = time + Math.round((near - time) / DAY) * DAY;
  // Clocks have microseconds.
  return [from, from + length - 0.0005];
}
