// Keeps the script's `upload` and `delete` lines in step with the bucket's files.

import type { ExternalLabState } from '../../shared/contract/external-lab.ts';
import {
  actionOf,
  endOf,
  is,
  isAction,
  statementsOf,
  type Token,
  tokensOf,
} from '../../shared/external-lab/tokens.ts';

/** Without its last semicolon, a script would take the lines after it into its last statement. */
function closed(script: string): string {
  const last = tokensOf(script).findLast((token) => !isAction(token));
  return !last || is(last, ';') ? script : `${script.slice(0, endOf(last))};${script.slice(endOf(last))}`;
}

/** The script, continued with the files' arrival and with what a refresh then changes. */
export function withArrival(script: string, paths: string[], table: string | undefined): string {
  const count = `select count(*) from ${table};`;
  const uploads = paths.map((path) => `-- upload: ${path}`);
  const refresh = table ? [count, `alter external table ${table} refresh;`, count] : [];
  return `${closed(script).trimEnd()}\n\n${[...uploads, ...refresh].join('\n')}\n`;
}

/** The last first, so that changing one does not move the rest. */
const actionsOn = (script: string, paths: string[]): Token[] =>
  statementsOf(script)
    .flatMap(({ tokens }) => tokens.filter(isAction))
    .filter((token) => paths.includes(actionOf(token).path))
    .reverse();

export const withRenamed = (script: string, oldPath: string, path: string): string =>
  actionsOn(script, [oldPath]).reduce(
    (text, token) =>
      `${text.slice(0, token.start)}-- ${actionOf(token).action}: ${path}${text.slice(endOf(token))}`,
    script,
  );

/** The lab without these files, and without the lines that upload or delete them. */
export function withoutFiles(lab: ExternalLabState, paths: string[]): ExternalLabState {
  const script = actionsOn(lab.script, paths).reduce((text, token) => {
    const [before, after] = [text.slice(0, token.start).replace(/[ \t]+$/, ''), text.slice(endOf(token))];
    return before + (/(^|\n)$/.test(before) ? after.replace(/^\r?\n/, '') : after);
  }, lab.script);
  return { ...lab, script, files: lab.files.filter(({ path }) => !paths.includes(path)) };
}
