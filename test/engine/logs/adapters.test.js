// What adapters log in words of their own.

import { expect, test } from 'vitest';
import { read } from '../../support/log-reader.js';

/** Each line is a thread's number and its message. Thread 1 works on piers, and thread 2 on trips. */
function statementsIn(...lines) {
  const began = ['piers', 'trips'].map((name, at) => [at + 1, `Began running node model.ferry.${name}`]);
  const log = [...began, ...lines].map(
    ([thread, message]) => `10:00:00.000000 [debug] [Thread-${thread} (]: ${message}\n`,
  );
  const [{ statements, events, nodeNames }] = read(log.join(''));
  return statements
    .sort((a, b) => a.seq - b.seq)
    .map(({ seq, sqlOffset, ...rest }) => ({
      node: nodeNames[events[seq].slot],
      sql: events[seq].message.slice(sqlOffset),
      ...rest,
    }));
}

test("ClickHouse's statements are found, each with its own answer", () => {
  expect(
    statementsIn(
      [1, 'dbt_clickhouse adapter: On model.ferry.piers: select 1...'],
      [2, 'dbt_clickhouse adapter: On model.ferry.trips: select 2...'],
      [2, 'dbt_clickhouse adapter: SQL status: OK in 0.02 seconds'],
      [1, 'dbt_clickhouse adapter: SQL status: OK in 0.50 seconds'],
    ),
  ).toMatchObject([
    { node: 'model.ferry.piers', sql: 'select 1...', durationSeconds: 0.5, response: 'OK' },
    { node: 'model.ferry.trips', sql: 'select 2...', durationSeconds: 0.02, response: 'OK' },
  ]);
});

test.each([
  [
    "BigQuery's link",
    (id) =>
      `BigQuery adapter: https://console.cloud.google.com/bigquery?project=port&j=bq:europe-west1:${id}&page=queryresults`,
  ],
  ["Athena's query ID", (id) => `dbt.adapters.athena.constants adapter: Athena query ID ${id}`],
  ["Athena's start line", (id) => `dbt.adapters.athena.constants adapter: Athena query ${id} started`],
])('a statement keeps the id in %s, whether it is answered or not', (_, announce) => {
  expect(
    statementsIn(
      [1, 'On model.ferry.piers: select 1'],
      [2, 'On model.ferry.trips: select 2'],
      [2, announce('job-2')],
      [1, announce('job-1')],
      [1, 'SQL status: OK in 0.50 seconds'],
    ),
  ).toMatchObject([
    { node: 'model.ferry.piers', queryId: 'job-1', durationSeconds: 0.5 },
    { node: 'model.ferry.trips', queryId: 'job-2', durationSeconds: null },
  ]);
});
