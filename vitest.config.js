import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    exclude: ['test/oracle/**'],
    globalSetup: 'test/support/build-first.js',
    // Vitest would leave one core idle, though these tests mostly wait for DuckDB and other processes.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
