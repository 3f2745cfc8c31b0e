import { DAY, HOUR, type LogRecord, SECOND } from './record.ts';

const SLACK = 600 * SECOND;

/**
 * Turns one invocation's times of day into a clock that runs on across midnight and daylight saving.
 * It counts microseconds since 1970 if the log gives a date, and since the first day's midnight if not.
 */
export class LogClock {
  dated = false;
  first: number | null = null;
  last = 0;
  firstMidnight = 0;
  #midnight = 0;
  #latest: number | null = null;
  /** Where the clock moved on by an hour or more between two records. */
  readonly #leaps: number[] = [];

  start(time: number, day: number | null): void {
    this.dated = day !== null;
    this.firstMidnight = day ?? 0;
    this.#midnight = this.firstMidnight;
    this.#latest = this.#midnight + time;
  }

  read({ layout, time, day }: LogRecord): number {
    if (layout === null) return this.last;
    if (this.#latest === null) this.start(time, day);
    const clock = day === null ? this.#place(time) : day + time;
    this.first ??= clock;
    this.last = Math.max(this.last, clock);
    return clock;
  }

  /** A spring change looks like an idle hour, until dbt's own measure of the run shows an hour too few. */
  skippedHourAt(elapsedSeconds: number | null): number | null {
    if (this.dated || elapsedSeconds === null || this.#leaps.length !== 1) return null;
    const surplus = this.last - (this.first ?? 0) - elapsedSeconds * SECOND;
    return Math.abs(surplus - HOUR) < 30 * SECOND ? (this.#leaps[0] ?? null) : null;
  }

  #place(time: number): number {
    const latest = this.#latest ?? 0;
    const step = this.#midnight + time - latest;
    // Threads write slightly out of order, so a small step back, even over midnight, changes nothing.
    if (step > DAY - SLACK) return this.#midnight + time - DAY;
    if (step < -HOUR - SLACK) this.#midnight += DAY;
    else if (step < -SLACK && !this.dated) this.#midnight += HOUR;
    const clock = this.#midnight + time;
    if (clock - latest >= HOUR) this.#leaps.push(clock);
    this.#latest = Math.max(latest, clock);
    return clock;
  }
}
