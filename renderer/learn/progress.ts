import * as z from 'zod';
import { messageOf } from '../../shared/errors.ts';
import type { LessonEntry } from '../../shared/lessons/lesson.ts';
import { engine } from '../engine/client.ts';
import { libraryState } from '../engine/library-state.ts';
import { createStore } from '../ui/store.ts';
import { session } from './session.ts';

const done = z.object({
  title: z.string(),
  /** `helped`: the solution was shown. `read`: the step has no exercise. */
  how: z.enum(['right', 'wrong', 'helped', 'read']),
  /** What was answered to each question, or the query that was written. */
  answers: z.array(z.array(z.string())).default([]),
});
export type Done = z.infer<typeof done>;

type Progress = Record<string, Done[] | undefined>;

/** The finished steps by lesson, once they have been read from the library. */
export const progress = createStore<Progress | undefined>(undefined);

/** Why progress is not being kept, if it is not. */
export const progressTrouble = createStore<string | undefined>(undefined);

const noteTrouble = (error: unknown) =>
  progressTrouble.set(`Your progress is not being kept: ${messageOf(error)}`);

async function load(): Promise<void> {
  const found: Progress = {};
  async function read({ name }: { name: string }) {
    found[name] = z.array(done).parse(JSON.parse(await engine.work.read({ kind: 'progress', name })));
  }
  const saved = (await engine.work.list({ kind: 'progress' }).catch(noteTrouble)) ?? [];
  await Promise.all(saved.map((entry) => read(entry).catch(noteTrouble)));
  progress.set(found);
}

let folder = libraryState.get()?.folder;
load();
libraryState.subscribe(() => {
  const before = folder;
  folder = libraryState.get()?.folder;
  if (!before || folder === before) return;
  // A lesson's runs and progress belong to one library.
  session.set(undefined);
  progressTrouble.set(undefined);
  load();
});

let saving: Promise<unknown> = Promise.resolve();

function keep(id: string, steps: Done[]): void {
  progress.set({ ...progress.get(), [id]: steps });
  if (libraryState.get()?.readOnly) {
    progressTrouble.set('The library is open read-only, so your answers last only until it is closed.');
    return;
  }
  const named = { kind: 'progress', name: id } as const;
  // In turn, so that the last answer is the one that stays.
  saving = saving
    .then(() =>
      steps.length > 0
        ? engine.work.save({ ...named, text: JSON.stringify(steps) })
        : engine.work.remove(named),
    )
    .then(() => progressTrouble.set(undefined), noteTrouble);
}

export const doneOf = (all: Progress | undefined, id: string, title: string | undefined): Done | undefined =>
  all?.[id]?.find((step) => step.title === title);

export const markDone = (id: string, step: Done): void =>
  keep(id, [...(progress.get()?.[id] ?? []).filter(({ title }) => title !== step.title), step]);

export const forgetProgress = (id: string): void => keep(id, []);

export function standingIn(all: Progress | undefined, { id, stepTitles }: LessonEntry) {
  const steps = stepTitles.map((title) => doneOf(all, id, title));
  const count = (...hows: Done['how'][]) => steps.filter((step) => step && hows.includes(step.how)).length;
  return {
    finished: steps.filter(Boolean).length,
    isFinished: steps.every(Boolean),
    firstOpen: Math.max(0, steps.indexOf(undefined)),
    right: count('right'),
    asked: count('right', 'wrong', 'helped'),
  };
}
