// oRPC copies every value of an answer in search of dates, maps and the like, which takes far longer than its JSON.

/** oRPC passes over an instance of a class that it does not know, and `JSON.stringify` then unwraps it. */
class Plain {
  readonly #value: unknown;

  constructor(value: unknown) {
    this.#value = value;
  }

  toJSON(): unknown {
    return this.#value;
  }
}

/** Whether JSON alone carries the value as oRPC would. */
function isPlain(value: unknown): boolean {
  if (typeof value !== 'object') return typeof value !== 'bigint' && !Number.isNaN(value);
  if (value === null) return true;
  if (Array.isArray(value)) return value.every((item) => item !== undefined && isPlain(item));
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key in value) if (!isPlain(value[key as keyof object])) return false;
  return true;
}

/** A client interceptor for handlers that send JSON. */
export async function sendPlainly({ next }: { next(): Promise<unknown> }): Promise<unknown> {
  const answer = await next();
  return typeof answer === 'object' && isPlain(answer) ? new Plain(answer) : answer;
}
