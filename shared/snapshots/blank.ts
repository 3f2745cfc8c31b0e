import type { Scenario } from './scenario.ts';

export const BLANK: Scenario = {
  name: 'New scenario',
  adapter: 'duckdb',
  config: { strategy: 'timestamp', unique_key: 'id', updated_at: 'updated_at' },
  columns: { id: 'integer', name: 'varchar', updated_at: 'timestamp' },
  frames: [
    { at: '2026-01-02 06:00:00', rows: [{ id: 1, name: 'first', updated_at: '2026-01-01 12:00:00' }] },
  ],
};
