import { defineConfig } from 'vitest/config';

// Real dbt sets the pace, and a round can be made as long as one likes.
export default defineConfig({ test: { include: ['test/oracle/*.test.js'], testTimeout: 0, hookTimeout: 0 } });
