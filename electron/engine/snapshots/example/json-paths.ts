import type { Mention } from '../../../../shared/snapshots/expression.ts';

/** A value that an expression takes out of a JSON column. */
export interface JsonRead {
  path: string[];
  /** The type that it is then cast to. */
  castTo: string | undefined;
}

// These match a mention's `after`, which has a space between any two signs.
const ARROWS = /^(?:- > (?:> )?'[^']*' ?)+/;
const ARGUMENTS = /^(?:, '[^']*' )+/;
const TAKES_PATH = /^(jsonb?_(extract\w*|value)|get_json_object)$/;

export function jsonReadIn({ within, after }: Mention): JsonRead | undefined {
  const [steps] = ARROWS.exec(after) ?? (TAKES_PATH.test(within) ? ARGUMENTS.exec(after) : null) ?? [];
  if (!steps) return undefined;
  const path = [...steps.matchAll(/'([^']*)'/g)].flatMap(([, step = '']) =>
    step.startsWith('$.') ? step.slice(2).split('.') : step,
  );
  return { path, castTo: /^(?:\) )?(?:::|as) (\w+)/i.exec(after.slice(steps.length))?.[1] };
}

/** The JSON text that has each value at its path. */
export function jsonWith(values: [path: string[], value: unknown][]): string {
  const names = [...new Set(values.flatMap(([path]) => path.slice(0, 1)))];
  if (names.length === 0) return JSON.stringify(values[0]?.[1]);
  const members = names.map((name) => {
    const below = values.filter(([path]) => path[0] === name);
    return `${JSON.stringify(name)}: ${jsonWith(below.map(([path, value]) => [path.slice(1), value]))}`;
  });
  return `{${members.join(', ')}}`;
}
