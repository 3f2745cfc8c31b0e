import * as z from 'zod';
import { Phase } from '../../../../shared/contract/logs.ts';
import type { ParseFacts } from '../../../../shared/contract/why.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { typeOf } from '../../../../shared/node-names.ts';
import { baseName } from '../../archive/paths.ts';
import type { Library } from '../../library/library.ts';
import { remembered } from '../../library/remember.ts';
import { nearestArtifact } from '../find.ts';
import { DBT_LINE } from './dbt-lines.ts';
import { inlineSql } from './inline-sql.ts';
import { parseFacts } from './parse-facts.ts';
import { endOf, isDbts, Project, projectOf, type Source, type Use } from './project.ts';
import { fits, UNKNOWN, type Wording, weightOf } from './wording.ts';

export const Line = z.object({
  seq: z.number(),
  level: z.string().nullable(),
  phase: Phase,
  node: z.string().nullable(),
  message: z.string(),
  jinja: z.boolean().nullable(),
});
export type Line = z.infer<typeof Line>;

/** An event, and the calls that fit it best. */
export interface Message extends Line {
  uses: Use[];
}

/** A text with fewer fixed characters than this, and gaps, would fit lines that it did not write. */
const LEAST_WEIGHT = 4;
const COMPARED_CHARACTERS = 20_000;

export const isPrinting = ({ name }: Use): boolean => name === 'log' || name === 'print';

export const wordingsOf = ({ given, named }: Use): Wording[] =>
  (named.get('msg') ?? given[0] ?? UNKNOWN).wordings;

export const isTelling = (wording: Wording): boolean =>
  weightOf(wording) >= (wording.length === 1 ? 1 : LEAST_WEIGHT);

/** Undefined if the code does not say. */
export function levelOf({ name, given, named }: Use): 'info' | 'debug' | undefined {
  const info = named.get('info') ?? given[1];
  if (name === 'print' || info?.truth) return 'info';
  return !info || info.truth === false ? 'debug' : undefined;
}

export const isParsing = ({ phase }: Line): boolean => phase === 'start' || phase === 'parse';

export const isOfUnitTest = ({ node }: Line): boolean => typeOf(node ?? '') === 'unit_test';

const hasLevel = (use: Use, { level }: Line) => level === null || (levelOf(use) ?? level) === level;

/** Whether a call runs at the line's time and level. */
export const canWrite = (use: Use, line: Line): boolean =>
  use.execute !== isParsing(line) && hasLevel(use, line);

/** Finds the calls whose wording fits a line most closely. */
class Matcher {
  /** By their first characters, so that thousands of messages need not each try thousands of calls. */
  readonly #byStart: Map<string, { use: Use; wording: Wording }[]>;

  constructor(uses: Use[]) {
    const entries = uses.filter(isPrinting).flatMap((use) =>
      wordingsOf(use)
        .filter(isTelling)
        .map((wording) => ({ use, wording })),
    );
    this.#byStart = groupBy(entries, ({ wording }) => (wording[0] ?? '').trim());
    this.#lengths = [...new Set([...this.#byStart.keys()].map(({ length }) => length))];
  }

  readonly #lengths: number[];

  match(line: Line, isAble = canWrite): Use[] {
    const text = line.message.trim();
    const starts = this.#lengths
      .filter((length) => length <= text.length)
      .map((length) => text.slice(0, length));
    const fitting = starts
      .flatMap((start) => this.#byStart.get(start) ?? [])
      .filter(({ use, wording }) => isAble(use, line) && fits(wording, text));
    const most = fitting.reduce((weight, { wording }) => Math.max(weight, weightOf(wording)), 0);
    return [...new Set(fitting.filter(({ wording }) => weightOf(wording) === most).map(({ use }) => use))];
  }
}

/** Narrows a list by each test that leaves something. */
const preferring = <Item>(items: Item[], ...tests: ((item: Item) => boolean)[]): Item[] =>
  tests.reduce((kept, test) => (kept.some(test) ? kept.filter(test) : kept), items);

export const wasChanged = ({ path }: Use, { changed }: ParseFacts): boolean =>
  path.some(({ source: { owner } }) =>
    changed.some(
      (file) =>
        file.package === owner.package &&
        // dbt parses a function and its overloads together.
        (file.path === owner.path ||
          owner.overloads?.some(({ name }) => baseName(file.path).startsWith(`${name}.`))),
    ),
  );

interface Command {
  task: string | null;
  inline: Source | undefined;
}

function matcherOf(project: Project, parse: ParseFacts, { task, inline }: Command): (line: Line) => Use[] {
  const printing = project.uses.filter(isPrinting);
  const ofAnyNode = new Matcher(printing);
  // An ephemeral model is rendered on the thread of the first node that reads it.
  const ofEphemeral = new Matcher(printing.filter(({ root }) => root.owner.materialized === 'ephemeral'));
  const ofMacros = new Matcher(project.macroUses);
  const byNode = groupBy(printing, ({ root }) => root.owner.uniqueId);
  const apart = new Map<Source, Matcher>();
  // A unit test and inline SQL have a parse of their own, which no phase of the log marks.
  const matchApart = (source: Source | undefined, line: Line) => {
    if (source && !apart.has(source)) apart.set(source, new Matcher(project.usesApart(source)));
    return (source && apart.get(source)?.match(line, hasLevel)) ?? [];
  };
  const ofNodes = (line: Line) => {
    const source = project.sources.get(line.node ?? '');
    if (isOfUnitTest(line) && source) return matchApart(project.sources.get(source.owner.tested ?? ''), line);
    const isRendered = isParsing(line)
      ? !inline || parse.kind !== 'skipped'
      : !inline && task !== 'run-operation';
    if (!isRendered) return [];
    return (source ? new Matcher(byNode.get(source.id) ?? []) : ofAnyNode).match(line);
  };
  return (line) => {
    const { phase } = line;
    let found = ofNodes(line);
    if (found.length === 0) found = matchApart(inline, line);
    if (found.length === 0 && (inline || task !== 'run-operation')) found = ofEphemeral.match(line);
    if (found.length === 0) return preferring(ofMacros.match(line), ({ path }) => path.length === 1);
    if (isParsing(line))
      return preferring(found, (use) => parse.kind === 'partial' && wasChanged(use, parse));
    return preferring(found, ({ root }) => (root.hook === null) === (phase === 'compile'));
  };
}

export const isProjects = ({ uses, jinja }: Message): boolean =>
  uses.length === 0 ? jinja === true : uses.some((use) => !isDbts(endOf(use).source.owner));

/** A run's events that are not plainly dbt's own, each with the calls that can have written it. */
export const messagesOf = remembered(async (library: Library, runId: string) => {
  const { db } = library;
  const manifest = await nearestArtifact(db, runId, 'manifest');
  const [project, parse, run, lines] = await Promise.all([
    manifest ? projectOf(library, manifest.contentId) : new Project([], { project: null, adapter: null }),
    parseFacts(db, runId),
    db.row(
      z.object({
        task: z.string().nullable(),
        commandLine: z.string().nullable(),
        project: z.string().nullable(),
      }),
      'select task, command_line, project from store.runs where run_id = $runId',
      { runId },
    ),
    db.rows(
      Line,
      `select seq, level, phase, node, left(message, ${COMPARED_CHARACTERS}) as message, jinja
      from store.run_events
      where run_id = $runId and coalesce(level in ('info', 'debug'), true)
        and if(jinja, not starts_with(message, 'Writing runtime'), not regexp_matches(message, $dbtLine))
      order by seq`,
      { runId, dbtLine: DBT_LINE },
    ),
  ]);
  const inline = run && inlineSql(run.commandLine, run.project);
  const match = matcherOf(project, parse, { task: run?.task ?? null, inline });
  // A macro that every model calls prints the same line thousands of times.
  const matched = new Map<string, Use[]>();
  // `dbt ls` renders nothing after the parse, and writes its list with the event of `print()`.
  const isListing = /^(?:ls|list)$/.test(run?.task ?? '');
  const messages = (isListing ? lines.filter(isParsing) : lines).map((line): Message => {
    const key = `${line.phase} ${line.level} ${line.node} ${line.message}`;
    const uses = matched.get(key) ?? match(line);
    matched.set(key, uses);
    return { ...line, uses };
  });
  return { manifest, project, parse, inline, messages };
});

export type RunMessages = Awaited<ReturnType<typeof messagesOf>>;

export async function printedSeqs(library: Library, runId: string): Promise<number[]> {
  return (await messagesOf(library, runId)).messages.filter(isProjects).map(({ seq }) => seq);
}
