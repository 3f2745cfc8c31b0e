import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fileOf, filesIn, libraryWith, readJson, textOf } from '../../support/library.js';
import { dateOf, read } from '../../support/log-reader.js';
import { root } from '../../support/reference.js';

const airflowZip = join(root, 'fixtures/airflow/airflow.zip');
const airflow = filesIn(airflowZip);
const tasks = readJson(join(root, 'fixtures/airflow/expected.json'));
const taskLog = (task) => textOf(airflow[`${task}/attempt=1.log`]);

describe("Airflow's task logs", () => {
  test.each(Object.keys(tasks))('%s is the one invocation that dbt logged', (task) => {
    const { status, results, started_at: startedAt } = tasks[task];
    const [invocation, ...others] = read(taskLog(task));
    expect(others).toEqual([]);
    expect(invocation.status).toBe(status);
    expect(invocation.results.map(({ status }) => status).sort()).toEqual(Object.values(results).sort());
    expect(Math.abs(Date.parse(dateOf(invocation)) - Date.parse(startedAt))).toBeLessThan(1000);
    const text = invocation.events.map(({ message }) => message).join('\n');
    expect(text).not.toMatch(/INFO - |"ti_id"|return code|AirflowException|CosmosDbtRunError/);
    expect(text).toMatch(/ {2}Candidate bindings: "loaves"\n *\n {2}LINE 12|profile are:\n +- prod$/);
  });

  test('are read alike wherever their chunks end', () => {
    const logs = ['2/cosmos-process', '2/cosmos-runner', '3/bash'].map(taskLog);
    fc.assert(
      fc.property(fc.constantFrom(...logs), fc.nat(8000), fc.nat(8000), (log, at, length) => {
        const chunks = [log.slice(0, at), log.slice(at, at + length), log.slice(at + length)];
        expect(read(...chunks)).toEqual(read(log));
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  test('join the results of their own run in another archive, and no others of that time', async () => {
    const results = JSON.parse(textOf(airflow['2/bash/run_results.json']));
    const rival = structuredClone(results);
    rival.metadata.invocation_id = '00000000-0000-4000-8000-000000000001';
    for (const result of rival.results) result.execution_time += 1;
    const library = await libraryWith(fileOf('attempt=1.log', taskLog('2/bash')));
    const logged = 'select distinct run_id from log_events';

    await library.import(fileOf('run_results.json', JSON.stringify(rival)));
    expect(await library.values(logged)).toEqual([expect.stringMatching(/^derived-/)]);
    await library.import(fileOf('run_results.json', JSON.stringify(results)));
    expect(await library.values(logged)).toEqual([tasks['2/bash'].run_id]);
  });

  test("are reported if only Airflow's own lines hold a credential", async () => {
    const log = taskLog('2/bash').replace('Tmp dir root location', "export DBT_PASSWORD='hunter2'");
    const { report } = await libraryWith(fileOf('attempt=1.log', log));
    expect(report.imported[0].secrets).toEqual(['attempt=1.log']);
  });

  test('import as a run each', async () => {
    const library = await libraryWith(airflowZip);
    expect(await library.values('select count(started_at) from runs')).toEqual([Object.keys(tasks).length]);
    expect(library.report.imported[0].ignored).toEqual([]);
  });
});
