import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Lab } from '../../electron/engine/labs/jinja/lab.ts';
import { LabTarget } from '../../shared/contract/jinja-lab.ts';
import { root } from './reference.js';
import { actAsScratch } from './sandbox.js';

export const RECORDED = join(root, 'fixtures/jinja/recorded.json');

/** A lab in this process, until the current test ends. */
export function openLab(target = LabTarget.parse({})) {
  actAsScratch();
  const lab = new Lab(target);
  onTestFinished(() => lab.close());
  return lab;
}

const STATUSES = {
  compiled: 'success',
  built: 'success',
  error: 'error',
  skipped: 'skipped',
  'not-run': null,
};

function inDbtsTerms({ parse, execute }) {
  return {
    how: parse.how,
    refs: parse.refs.toSorted(),
    sources: parse.sources.toSorted(),
    // dbt has no result for an ephemeral model that it compiles for another's sake.
    status: /needs its SQL/.test(execute.why) ? null : STATUSES[execute.status],
    // Nor does it write an empty file.
    sql: execute.sql || null,
    rows: execute.table?.rows.map((row) => JSON.stringify(row)).sort(),
  };
}

/** Errors that the lab words as dbt does, as far as their first words. */
const OWN_WORDING =
  /^(Invalid (config|YAML)|Documentation|return\(\)|Found a cycle|dbt found two|Unexpected end|No filter|The name)/;

function expectSameError(problem, error, label) {
  expect.soft(Boolean(problem), `${label}: ${problem?.message ?? error}`).toBe(error !== undefined);
  if (problem && error && !OWN_WORDING.test(problem.message))
    expect.soft(error, label).toContain(problem.message.split('\n')[0].slice(0, 60));
}

export async function expectLabToAgree(steps, answers) {
  const lab = openLab();
  for (const [at, step] of steps.entries()) {
    const { models = {}, tests = {}, error, ...expected } = answers[at];
    const result = await lab.run(step);
    const label = `step ${at + 1}, ${result.commandLine}`;
    const messages = result.messages.map(({ phase, level, text }) => `${phase} ${level}: ${text}`);
    // A parse is recorded as partial unless dbt said otherwise, which it cannot before it has read the YAML.
    const parse = /^dbt stopped before/.test(result.parse.why) ? 'partial' : result.parse.kind;
    expect.soft({ status: result.status, parse, messages }, label).toEqual(expected);
    const outcomes = result.tests.map(({ name, status, why }) => [
      name,
      `${status} ${/^It got (\d+)/.exec(why)?.[1] ?? 0}`,
    ]);
    expect.soft(Object.fromEntries(outcomes), label).toEqual(tests);
    expectSameError(result.problem, error, label);
    for (const [name, { error, ...model }] of Object.entries(models)) {
      const own = result.models.find((one) => one.name === name);
      expect.soft(inDbtsTerms(own), `${label}, ${name}`).toEqual(model);
      expectSameError(own.problem, error, `${label}, ${name}`);
    }
  }
}
