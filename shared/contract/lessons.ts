import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Faulty, Lesson, LessonEntry } from '../lessons/lesson.ts';
import { type Finding, probe, type Table } from '../lessons/probes.ts';
import { subject } from '../lessons/subject.ts';
import { replayInput } from '../snapshots/scenario.ts';

export interface NamedTable extends Table {
  name: string;
}

export interface SolvedStep {
  /** One for each question, or for each goal once the solution is applied. */
  findings: Finding[];
  /** What a query exercise's solution gives. */
  result?: Table;
  /** What a prediction is made from, and what it is about. Filled if `withTables` was asked for. */
  given: NamedTable[];
  made: NamedTable[];
}

export interface AnswerKey {
  lesson: Lesson;
  steps: SolvedStep[];
}

const byId = z.object({ id: z.string() });

export const lessonsContract = {
  /** The built-in lessons in their order, then those that were added to the library. */
  list: oc.output(type<LessonEntry[]>()),
  /** Checks the lesson files among these files and folders, and keeps the sound ones in the library. */
  add: oc.input(z.object({ paths: z.array(z.string()) })).output(type<(LessonEntry | Faulty)[]>()),
  text: oc.input(byId).output(type<string>()),
  /** Imports the lesson's runs, if it has any, as samples. */
  open: oc.input(byId).output(type<Lesson | Faulty>()),
  /** Works out every answer, and so checks the whole lesson. */
  solve: oc
    .input(
      z.object({
        lesson: z.union([byId, z.object({ path: z.string() })]),
        withTables: z.boolean().default(false),
      }),
    )
    .output(type<AnswerKey | Faulty>()),
  /** Imports a lesson's archive as a sample, and gives the archive's id. A read-only library holds it until it closes. */
  importRuns: oc.input(z.object({ path: z.string() })).output(type<string>()),
  probe: oc.input(z.object({ subject, probes: z.array(probe) })).output(type<Finding[]>()),
  /** One SELECT over `snapshot` and `source`, as they are after the scenario's last frame. */
  query: oc.input(z.object({ input: replayInput, sql: z.string() })).output(type<Table>()),
};
