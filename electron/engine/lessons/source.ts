// A lesson's text, and the way from a place in it to its line.

import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type * as z from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import type { Mistake } from '../../../shared/lessons/lesson.ts';
import { restoreColumnOrder } from '../../../shared/snapshots/column-order.ts';
import { isRespelledFlag } from '../../../shared/snapshots/scenario-text.ts';
import { type LessonFile, lessonFile } from './format.ts';

export type Place = readonly PropertyKey[];

/** A mistake that is found once the file has the right form. */
export class Misplaced extends Error {
  constructor(
    readonly place: Place,
    message: string,
  ) {
    super(message);
  }
}

/** Blames `place` for whatever goes wrong, unless the error knows a closer one. */
export const at = <Result>(place: Place, work: Promise<Result>): Promise<Result> =>
  work.catch((error) => {
    throw error instanceof Misplaced ? error : new Misplaced(place, messageOf(error));
  });

export interface Source {
  /** Missing if the form has mistakes. */
  file?: LessonFile;
  mistakes: Mistake[];
  lineOf(place: Place): number;
}

const SHAPES: Record<string, string> = {
  string: 'text. If it holds a colon or begins with a bracket, put it in quotes',
  object: 'a set of keys, indented below it',
  record: 'a set of keys, indented below it',
  array: 'a list, with a dash before each item',
  boolean: 'true or false',
};

function wordsFor(issue: z.core.$ZodIssue): [Place, string][] {
  const name = `"${String(issue.path.findLast((part) => typeof part === 'string' && part !== 'written') ?? 'A lesson')}"`;
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => [
      [...issue.path, key],
      `"${key}" is not a key here. Check its spelling and indentation.`,
    ]);
  if (issue.code === 'invalid_value')
    return [[issue.path, `${name} must be one of: ${issue.values.join(', ')}.`]];
  if (issue.code !== 'invalid_type') return [[issue.path, `${name}: ${issue.message}.`]];
  const problem = issue.input == null ? 'is missing' : `must be ${SHAPES[issue.expected] ?? issue.expected}`;
  return [[issue.path, `${name} ${problem}.`]];
}

export function readSource(text: string): Source {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;

  /** The line of as much of the way as is written out. The form has steps that a short spelling leaves out. */
  function lineOf(place: Place): number {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0];
    for (const part of place) {
      if (isAlias(node)) node = node.resolve(document);
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && key.value === part)
        : undefined;
      const item = isSeq(node) && typeof part === 'number' ? node.items[part] : undefined;
      const found = pair?.key ?? item;
      if (!isNode(found)) continue;
      offset = found.range?.[0];
      node = pair ? pair.value : item;
    }
    return lineAt(offset);
  }

  // One slip in YAML sets off many more errors, so only the first is told.
  const [error] = document.errors;
  if (error)
    return {
      lineOf,
      mistakes: [{ line: lineAt(error.pos[0]), message: `This is not valid YAML: ${error.message}.` }],
    };
  const mistakes: Mistake[] = [];
  visit(document, {
    Scalar(place, node, path) {
      if (typeof node.value === 'number' || (place === 'value' && isRespelledFlag(node, path)))
        node.value = node.source;
    },
    Alias(_, node) {
      if (!node.resolve(document))
        mistakes.push({
          line: lineAt(node.range?.[0]),
          message: `No anchor &${node.source} stands before this line.`,
        });
    },
  });
  if (mistakes.length > 0) return { lineOf, mistakes };

  let written: unknown;
  try {
    written = document.toJS();
    restoreColumnOrder(written, () => document);
  } catch (refused) {
    return {
      lineOf,
      mistakes: [{ line: 1, message: `The file's anchors cannot be followed: ${messageOf(refused)}.` }],
    };
  }
  const { data, error: faults } = lessonFile.safeParse(written, { reportInput: true });
  for (const [place, message] of faults?.issues.flatMap(wordsFor) ?? [])
    mistakes.push({ line: lineOf(place), message });
  return { file: data, lineOf, mistakes: mistakes.sort((a, b) => a.line - b.line) };
}
