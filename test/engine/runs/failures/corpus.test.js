import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { offendingLine } from '../../../../electron/engine/runs/failures/offending-line.ts';
import { libraryAt } from '../../../support/library.js';
import { hasReference, reference } from '../../../support/reference.js';

describe.skipIf(!hasReference)('failures in real warehouses', () => {
  let library;
  beforeAll(async () => {
    library = libraryAt();
    const names = [
      'sf-020-failed-tests',
      'sf-11-log-only',
      'bq-112-snapshot-build',
      'dbx-14-legacy-log',
      'sf-110-snapshot-hooks',
      'sf-16-windows-snapshots',
    ];
    await library.import(...names.map((name) => reference('corpus', `${name}.zip`)));
  });
  afterAll(() => library.close());

  test('the marked line holds the word that the warehouse complains of', async () => {
    const failed = await library.sql(`
      select message, arg_max(sql, seq) as sql from results join statements using (run_id, unique_id)
      where status = 'error' and regexp_matches(message, 'at position|at \\[\\d|line \\d+ pos') group by run_id, unique_id, message`);
    const judged = failed.flatMap(({ message, sql }) => {
      const word = /(?:unexpected '|invalid identifier '"?|Name |with name `)([^'"`\s.<]+)/.exec(
        message,
      )?.[1];
      const line = sql.split('\n')[offendingLine(message, sql, true).line - 1];
      return word ? [{ message, holdsWord: line?.toLowerCase().includes(word.toLowerCase()) }] : [];
    });
    expect(judged.length).toBeGreaterThan(20);
    expect(judged.filter(({ holdsWord }) => !holdsWord)).toEqual([]);
  });

  test('an early dbt, which says goodbye before it prints a YAML error, still fails before it runs', async () => {
    const runIds = await library.values(
      "select distinct run_id from log_events where message like '%schema file at % is invalid%' order by 1",
    );
    const { causes } = await library.client.failures.overview({ runId: runIds[0] });
    expect(causes).toMatchObject([
      { node: null, phase: expect.stringMatching(/start|parse/), kind: { name: 'code' } },
    ]);
  });

  test("a node's error that stops dbt gets that node's statement, and none is blamed if dbt never connected", async () => {
    const sentBy = async (runId, node = null) =>
      (await library.client.failures.explain({ runId, node })).sent.text;
    const { causes } = await library.client.failures.overview({ runId: 'e5ee43ef' });
    const raised = causes.find(({ name, status }) => name.startsWith('not_null') && status === 'error');
    expect(causes.map(({ node }) => node)).not.toContain(null);
    expect(await sentBy('e5ee43ef', raised.node)).toContain('where order_id is null');
    expect(await sentBy('4e9e7c7f')).toBeNull();
  });

  test('a source that was stale before has had the same error', async () => {
    const node = 'source.dbtlearn.airbnb.reviews';
    const attempts = await library.client.failures.history({ runId: '53d87bcf', node });
    expect(attempts.map(({ sameError }) => sameError)).toEqual([true, true]);
  });

  test('a run with only a log is compared by the SQL that it sent', async () => {
    const [{ run_id: runId, unique_id: node }] = await library.sql(`
      select run_id, unique_id from results failed join runs now using (run_id)
      where failed.status = 'error' and message like '%syntax error%' and now.dbt_version = '1.1.1' and exists (
        from results good join runs earlier using (run_id)
        where good.unique_id = failed.unique_id and good.status = 'success' and earlier.command = 'run' and earlier.started_at < now.started_at
      ) order by now.started_at limit 1`);
    const { baseline, changes, gaps } = await library.client.failures.changes({ runId, node });
    expect(baseline.when).toBe('before');
    expect(changes[0]).toMatchObject({ aspect: 'sent', node });
    expect(gaps.join()).toContain('no manifest');
  });
});
