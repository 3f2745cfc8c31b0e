import { defineConfig } from 'vitest/config';

/** These replace modules, so each needs a process of its own. The others share theirs, and load the engine once. */
const MOCKING = ['test/engine/{snowflake,watch}/*.test.js'];

const common = { testTimeout: 90_000, hookTimeout: 90_000 };

export default defineConfig({
  test: {
    globalSetup: ['test/support/build-first.js', 'test/support/kept-libraries.js'],
    maxWorkers: '100%',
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
