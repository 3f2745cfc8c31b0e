import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/oracle/*.test.js'],
    globalSetup: [
      'test/support/build-first.js',
      'test/support/kept-libraries.js',
      'test/oracle/install-first.js',
    ],
    maxWorkers: '100%',
    // Real dbt sets the pace, and a round can be made as long as one likes.
    testTimeout: 0,
    hookTimeout: 0,
  },
});
