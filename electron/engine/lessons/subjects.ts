// What each step shows. A step goes on from the one before it, and says only what differs.

import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { externalLabState } from '../../../shared/contract/external-lab.ts';
import { JinjaLab, withRun } from '../../../shared/contract/jinja-lab.ts';
import type { RunRow } from '../../../shared/contract/runs.ts';
import { isRefusal } from '../../../shared/errors.ts';
import type { Subject, SubjectOf } from '../../../shared/lessons/subject.ts';
import { withSettings } from '../../../shared/snapshots/config-edits.ts';
import { momentOf, setConfig } from '../../../shared/snapshots/edits.ts';
import { configAt, fileNamesOf, type ReplayInput } from '../../../shared/snapshots/scenario.ts';
import { counted } from '../../../shared/words.ts';
import { filesBelow, openScenarioFile } from '../snapshots/inputs/scenario-file.ts';
import type { WrittenExternal, WrittenJinja, WrittenSolution, WrittenStep } from './format.ts';
import { at, Misplaced, type Place } from './source.ts';
import type { Workshop } from './workshop.ts';

/** The files that a name in the lesson at `lessonPath` stands for. */
async function filesNamed(lessonPath: string, name: string): Promise<string[]> {
  const folder = await realpath(dirname(lessonPath)).catch(() => undefined);
  const paths = await (folder ? filesBelow(folder, name) : Promise.resolve([])).catch((error) => {
    if (!isRefusal(error)) throw error;
    throw new Error(`${name} is outside the lesson's own folder. Move it beside the lesson or below it.`);
  });
  if (paths.length === 0)
    throw new Error(
      `${name} is not in the lesson's folder. Put it there, and open the lesson together with it.`,
    );
  return paths;
}

async function fileNamed(lessonPath: string, name: string): Promise<string> {
  const [path = '', ...others] = await filesNamed(lessonPath, name);
  if (others.length > 0) throw new Error(`${name} stands for several files. Name one.`);
  return path;
}

/** Oldest first, then those whose date is unknown. */
export async function runsOf({ client }: Workshop, lessonPath: string, archive: string): Promise<RunRow[]> {
  if (!/\.zip$/i.test(archive))
    throw new Misplaced(['archive'], `${archive} is not a zip. Zip the runs' folders, and name that.`);
  const importing = fileNamed(lessonPath, archive).then((path) => client.lessons.importRuns({ path }));
  const archiveId = await at(['archive'], importing);
  const { rows } = await client.runs.list({ archiveId, limit: 10_000 });
  return rows.toReversed().sort((a, b) => Number(!a.startedAt) - Number(!b.startedAt));
}

async function scenarioOf(lessonPath: string, given: WrittenStep['scenario'] & {}, place: Place) {
  const { written: scenario, file = '' } = given;
  if (!scenario) return at(place, fileNamed(lessonPath, file).then(openScenarioFile));
  const files: ReplayInput['files'] = {};
  for (const name of fileNamesOf(scenario)) {
    const frame = scenario.frames.findIndex(({ file, actual }) => file === name || actual === name);
    const key = scenario.frames[frame]?.file === name ? 'file' : 'actual';
    const where = frame < 0 ? ['start'] : ['frames', frame, key];
    files[name] = await at([...place, ...where], filesNamed(lessonPath, name));
  }
  return { scenario, files };
}

function nextJinja(before: Subject | undefined, { files, ...settings }: WrittenJinja): JinjaLab {
  const lab = before?.kind === 'jinja' ? before.lab : undefined;
  return JinjaLab.parse({ ...lab, ...settings, files: { ...lab?.files, ...files } });
}

function nextExternal(
  before: Subject | undefined,
  { add, ...parts }: WrittenExternal,
): SubjectOf<'external'> {
  const lab = externalLabState.parse({
    script: '',
    ...(before?.kind === 'external' && before.lab),
    ...parts,
  });
  return { kind: 'external', lab: { ...lab, script: [lab.script, add].filter(Boolean).join('\n\n') } };
}

/** Call it for each step in turn. */
export function subjectReader(lessonPath: string, runs: RunRow[]) {
  let whole: ReplayInput | undefined;
  let subject: Subject | undefined;

  return async (step: WrittenStep, place: Place): Promise<Subject | undefined> => {
    const keys = ([step.frame ? 'frame' : 'scenario', 'run', 'jinja', 'external'] as const).filter(
      (key) => step[key],
    );
    if (keys[1])
      throw new Misplaced([...place, keys[1]], `A step shows one thing. Keep "${keys[0]}" or "${keys[1]}".`);
    if (step.scenario) whole = await scenarioOf(lessonPath, step.scenario, [...place, 'scenario']);

    if (step.scenario || step.frame) {
      const { frame = 1 } = step;
      const frames = whole?.scenario.frames ?? [];
      if (!whole)
        throw new Misplaced([...place, 'frame'], 'Give a "scenario", in this step or an earlier one.');
      if (frame > frames.length)
        throw new Misplaced([...place, 'frame'], `The scenario has only ${counted(frames.length, 'frame')}.`);
      subject = {
        kind: 'frame',
        input: { ...whole, scenario: { ...whole.scenario, frames: frames.slice(0, frame) } },
      };
    } else if (step.run) {
      const run = runs[step.run - 1];
      const problem =
        runs.length > 0
          ? `The archive has only ${counted(runs.length, 'run')}.`
          : 'Give the lesson an "archive".';
      if (!run) throw new Misplaced([...place, 'run'], problem);
      subject = { kind: 'run', runId: run.runId, runIds: runs.map(({ runId }) => runId) };
    } else if (step.jinja) subject = { kind: 'jinja', lab: withRun(nextJinja(subject, step.jinja)) };
    else if (step.external) subject = nextExternal(subject, step.external);
    return subject;
  };
}

/** The subject as a learner who follows the solution leaves it. */
export function solved(start: Subject, solution: WrittenSolution): Subject {
  if (start.kind === 'jinja') return { kind: 'jinja', lab: nextJinja(start, solution.jinja ?? {}) };
  if (start.kind === 'external') return nextExternal(start, solution.external ?? {});
  if (start.kind === 'run') return start;
  const { config = {}, frames = [], adapter = start.input.scenario.adapter } = solution;
  const last = start.input.scenario.frames.length - 1;
  const scenario = setConfig(
    start.input.scenario,
    last,
    withSettings(configAt(start.input.scenario, last), config),
  );
  const byClock = new Map(scenario.frames.map((frame) => [momentOf(frame.at), frame]));
  for (const frame of frames) {
    const { rows: _, file: __, ...kept } = byClock.get(momentOf(frame.at)) ?? {};
    byClock.set(momentOf(frame.at), { ...kept, ...frame });
  }
  const inOrder = [...byClock].sort(([a], [b]) => a - b).map(([, frame]) => frame);
  const edited = { ...scenario, adapter, frames: frames.length > 0 ? inOrder : scenario.frames };
  return { kind: 'frame', input: { ...start.input, scenario: edited } };
}
