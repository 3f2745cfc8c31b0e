import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** These replace modules, so each needs a process of its own. The others share theirs, and load the engine once. */
const MOCKING = ['test/engine/{snowflake,watch}/*.test.js'];

/** Short files that run long. Vitest starts with the largest, which would leave one core with these at the end. */
const LONG = /\/(vectors|corpus|built-in|sound-histories|processes)\.test\.js$/;

class LongFirst extends BaseSequencer {
  async sort(files) {
    const isLong = ({ moduleId }) => LONG.test(moduleId);
    // A project's files stay together, or its processes would be started anew.
    return (await super.sort(files)).sort(
      (a, b) => a.project.name.localeCompare(b.project.name) || isLong(b) - isLong(a),
    );
  }
}

const common = { testTimeout: 90_000, hookTimeout: 90_000 };

export default defineConfig({
  test: {
    globalSetup: ['test/support/build-first.js', 'test/support/kept-libraries.js'],
    maxWorkers: '100%',
    sequence: { sequencer: LongFirst },
    projects: [
      { test: { ...common, name: 'apart', include: MOCKING } },
      {
        test: {
          ...common,
          name: 'together',
          include: ['test/**/*.test.js'],
          exclude: ['test/oracle/**', ...MOCKING],
          isolate: false,
        },
      },
    ],
  },
});
