import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    exclude: ['test/oracle/**'],
    globalSetup: 'test/support/build-first.js',
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
