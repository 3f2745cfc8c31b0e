/** What is known of a text: its fixed pieces, with something unknown between each two. `['']` is the empty text. */
export type Wording = readonly string[];

/** What reading the code tells of a value. */
export interface Value {
  /** It is one of these. */
  wordings: Wording[];
  truth?: boolean | undefined;
  /** Its truth follows from `execute`. */
  byExecute?: boolean | undefined;
}

const MOST_WORDINGS = 24;
const LONGEST_PIECE = 20_000;

export const UNKNOWN: Value = { wordings: [['', '']] };

export const exactly = (text: string, truth = text !== ''): Value => ({ wordings: [[text]], truth });

export const truthValue = (truth: boolean | undefined, byExecute?: boolean): Value =>
  truth === undefined ? UNKNOWN : { ...exactly(truth ? 'True' : 'False', truth), byExecute };

/** The text, if the code leaves no doubt about it. */
export const textOf = ({ wordings: [first, second] }: Value): string | undefined =>
  first?.length === 1 && !second ? first[0] : undefined;

export function either(...values: Value[]): Value {
  const [first, ...rest] = new Set(values);
  if (!first || rest.length === 0) return first ?? UNKNOWN;
  const distinct = new Map(values.flatMap(({ wordings }) => wordings).map((one) => [one.join('\0'), one]));
  const truth = rest.every((value) => value.truth === first.truth) ? first.truth : undefined;
  return distinct.size > MOST_WORDINGS ? UNKNOWN : { wordings: [...distinct.values()], truth };
}

function append(left: Wording, right: Wording): Wording {
  const seam = `${left.at(-1)}${right[0]}`;
  const pieces = [...left.slice(0, -1), seam, ...right.slice(1)];
  if (seam.length > LONGEST_PIECE || pieces.length > 200) return ['', ''];
  return pieces.filter((piece, at) => piece !== '' || at === 0 || at === pieces.length - 1);
}

export function joined(values: Value[]): Value {
  let wordings: Wording[] = [['']];
  for (const value of values) {
    const next = wordings.length * value.wordings.length > MOST_WORDINGS ? UNKNOWN : value;
    wordings = wordings.flatMap((left) => next.wordings.map((right) => append(left, right)));
  }
  return { wordings };
}

const PLACES = { '%': /%(?:\(\w+\))?[-+ #0-9.]*[a-z%]/g, '{': /\{\{|\}\}|\{[^{}]*\}/g };
const ESCAPED: Record<string, string> = { '%%': '%', '{{': '{', '}}': '}' };

/** Python's two ways to fill a text in. Only a plain place shows its argument as it is. */
export function formatted(template: Value, style: '%' | '{', given: Value[]): Value {
  const text = textOf(template);
  if (text === undefined) return UNKNOWN;
  const places = text.match(PLACES[style]) ?? [];
  let used = 0;
  const filling = (place: string) => {
    if (ESCAPED[place]) return exactly(ESCAPED[place]);
    const value = given[used++];
    return ((place === '%s' || place === '{}') && value) || UNKNOWN;
  };
  return joined(
    text
      .split(PLACES[style])
      .flatMap((piece, at) => [exactly(piece), filling(places[at] ?? '%%')])
      .slice(0, -1),
  );
}

const trimmed = (wording: Wording): Wording =>
  wording
    .map((piece, at) => (at === 0 ? piece.trimStart() : piece))
    .map((piece, at) => (at === wording.length - 1 ? piece.trimEnd() : piece));

/** What a filter leaves known of a text. */
export function filtered(value: Value, filter: string, given: Value[]): Value {
  const each = (change: (wording: Wording) => Wording) => ({ wordings: value.wordings.map(change) });
  if (filter === 'format') return formatted(value, '%', given);
  if (filter === 'string') return value;
  if (filter === 'upper') return each((pieces) => pieces.map((piece) => piece.toUpperCase()));
  if (filter === 'lower') return each((pieces) => pieces.map((piece) => piece.toLowerCase()));
  return filter === 'trim' && given.length === 0 ? each(trimmed) : UNKNOWN;
}

/** How much of a message a wording vouches for. */
export const weightOf = (wording: Wording): number => wording.join('').replace(/\s/g, '').length;

/** Space at a message's ends is not compared, since logs trim it. */
export function fits(wording: Wording, message: string): boolean {
  const text = message.trim();
  if (wording.length === 1) return wording[0]?.trim() === text;
  const [first, last] = [wording[0]?.trimStart() ?? '', wording.at(-1)?.trimEnd() ?? ''];
  // An empty value after the first piece leaves its closing space to be trimmed too.
  if (!text.startsWith(first)) return wording.join('').trim() === text;
  let at = first.length;
  for (const piece of wording.slice(1, -1)) {
    const found = `${text} `.indexOf(piece, at);
    if (found < 0) return false;
    at = Math.min(text.length, found + piece.length);
  }
  return text.length - last.length >= at && text.endsWith(last);
}

export const spelled = (wording: Wording): string => wording.join('…').trim();
