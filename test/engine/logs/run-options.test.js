import { expect, test } from 'vitest';
import {
  optionsOfArgs,
  optionsOfCommandLine,
  optionsOfNamespace,
} from '../../../electron/engine/logs/run-options.ts';

test('one invocation has the same options however it was recorded', () => {
  const options = { select: ['a+', 'tag:b'], 'full-refresh': true, vars: ['{"day": "it\'s"}'] };
  expect(optionsOfCommandLine('dbt --debug run -s a+ tag:b --full-refresh --vars {"day": "it\'s"}')).toEqual(
    options,
  );
  expect(
    optionsOfNamespace(
      `Namespace(cls=<class 'dbt.task.run.RunTask'>, exclude=None, full_refresh=True, models=['a+', 'tag:b'], vars='{"day": "it\\'s"}', fail_fast=False)`,
    ),
  ).toEqual(options);
  expect(
    optionsOfArgs({
      write_json: true,
      select: ['a+ tag:b'],
      exclude: [],
      full_refresh: true,
      vars: { day: "it's" },
    }),
  ).toEqual({ ...options, vars: ['{"day":"it\'s"}'] });
});
