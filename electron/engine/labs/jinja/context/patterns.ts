// `modules.re`, for the patterns and texts on which JavaScript's expressions do just what Python's do.

import { fail, refuse } from '../../../jinja/errors.ts';
import { repr } from '../../../jinja/text.ts';
import { asInteger, asText, defineAll, Thing, tuple, type Value } from '../../../jinja/values.ts';

const PIECE = /\\.|\[\^?(?:\\.|[^\\\]])+\]|\(\?<?.|./gs;
/** Outside it, `\w`, `\s` and `.` differ between the two. */
const PLAIN_TEXT = /^[\t\n -~]*$/;
const ONLY_IN_PYTHON = /\\[^dDwWsSbnt\W]|\(\?(?![:=!]|<[=!])|\[\^?\]|\{,|[*+?}]\+/;
/** JavaScript forgets a group's match on each turn of a repeat around it. */
const REPEATED_GROUP = /\((?!\?).*\)[*+{]/s;

function matchesOf(pattern: Value, text: Value, whole = '%'): RegExpExecArray[] {
  const source = asText(pattern);
  const cannot = () => refuse(`the regular expression ${repr(source)}`);
  if (!PLAIN_TEXT.test(source + asText(text))) refuse('modules.re on text that is not plain ASCII');
  if (ONLY_IN_PYTHON.test(source.replaceAll('\\\\', '')) || REPEATED_GROUP.test(source)) cannot();
  const translated = source.replace(PIECE, (piece) => (piece === '$' ? '(?=\\n?$)' : piece));
  try {
    return [...asText(text).matchAll(new RegExp(whole.split('%').join(`(?:${translated})`), 'g'))];
  } catch {
    return cannot();
  }
}

/** The two go on differently after an empty match. */
function allMatches(pattern: Value, text: Value): RegExpExecArray[] {
  const matches = matchesOf(pattern, text);
  return matches.some(([found]) => !found)
    ? refuse('a regular expression whose match is empty, such as a lookahead alone')
    : matches;
}

function groupOf(match: RegExpExecArray, number: number): string | null {
  return number >= 0 && number < match.length ? (match[number] ?? null) : fail('no such group');
}

const first = (whole: string) => (pattern: Value, text: Value) => {
  const [match] = matchesOf(pattern, text, whole);
  if (!match) return null;
  return new Thing('re.Match', {
    members: defineAll({
      'group number? second! third!': (number = 0n) => groupOf(match, asInteger(number)),
      groups: () => tuple(match.slice(1).map((group) => group ?? null)),
    }),
    item: (number) => groupOf(match, asInteger(number)),
  });
};

function sub(pattern: Value, replacement: Value, text: Value): string {
  const filled = (match: RegExpExecArray) =>
    asText(replacement).replace(/\\(\d+|.?)/gs, (written, code) =>
      /^[1-9]$/.test(code) ? (groupOf(match, Number(code)) ?? '') : refuse(`${written} in a replacement`),
    );
  let [made, at] = ['', 0];
  for (const match of allMatches(pattern, text)) {
    made += asText(text).slice(at, match.index) + filled(match);
    at = match.index + match[0].length;
  }
  return made + asText(text).slice(at);
}

function findall(pattern: Value, text: Value): Value[] {
  return allMatches(pattern, text).map(([found, ...groups]) =>
    groups.length > 1 ? tuple(groups.map((group) => group ?? '')) : groups.length ? (groups[0] ?? '') : found,
  );
}

export const RE_MODULE = new Thing('modules.re', {
  members: defineAll({
    'search pattern string flags!': first('%'),
    'match pattern string flags!': first('^%'),
    'fullmatch pattern string flags!': first('^%$'),
    'findall pattern string flags!': findall,
    'sub pattern repl string count! flags!': sub,
  }),
});
