import { beforeAll, expect, test } from 'vitest';
import { fileOf, libraryWith, sampleZip, sharedLibrary, zipOf } from '../../support/library.js';

const library = sharedLibrary(sampleZip);
let runId;
let all;
beforeAll(async () => {
  [{ runId }] = (await library.client.runs.list({})).rows;
  all = (await library.client.logs.events({ runId, limit: 10_000 })).rows;
});

const seqsOf = (events) => events.map(({ seq }) => seq);
const filtered = async (filter) =>
  (await library.client.logs.events({ runId, limit: 10_000, ...filter })).rows;

test('filters by thread, time, text and pattern, and pages what is left', async () => {
  const [from, to] = [all[100].clock, all[300].clock];
  const wanted = all.filter(({ thread, clock }) => thread === 'Thread-2' && clock >= from && clock <= to);
  const filter = { thread: 'Thread-2', from, to };
  expect(seqsOf(await filtered(filter))).toEqual(seqsOf(wanted));
  expect(seqsOf(await filtered({ ...filter, offset: 2, limit: 3 }))).toEqual(seqsOf(wanted.slice(2, 5)));
  expect(await library.client.logs.position({ runId, ...filter, seq: wanted[4].seq })).toBe(4);

  expect(await filtered({ search: 'execute is (true|false)' })).toEqual([]);
  const found = await filtered({ search: 'execute is (true|false)', isPattern: true });
  expect(seqsOf(found)).toEqual(seqsOf(all.filter(({ message }) => /execute is (True|False)/.test(message))));
  expect(found[0].found).toBe('execute is False');
});

test('refuses a broken pattern', async () => {
  const broken = { search: '(ride', isPattern: true };
  await expect(filtered(broken)).rejects.toMatchObject({ code: 'REFUSED', message: /missing \)/ });
  await expect(library.client.logs.searchAll(broken)).rejects.toMatchObject({ code: 'REFUSED' });
});

test('steps from error to error, and round the end', async () => {
  const next = (input) => library.client.logs.nextError({ runId, level: 'error', ...input });
  const errors = seqsOf(all.filter(({ level }) => level === 'error'));
  expect([await next({}), await next({ seq: errors[0] }), await next({ seq: errors.at(-1) })]).toEqual([
    errors[0],
    errors[1],
    errors[0],
  ]);
  expect(await next({ seq: errors[0], backwards: true })).toBe(errors.at(-1));
  expect(await next({ phase: 'start' })).toBeNull();
});

test('searches every run', async () => {
  const { rows } = await library.client.logs.searchAll({ search: 'FOUND PLAN codes' });
  expect(Object.fromEntries(rows.map((hit) => [hit.runId, hit.events]))).toEqual(
    await library.pairs(
      "select run_id, count(*) from log_events where message like '%Found plan codes%' group by all",
    ),
  );
  expect(rows.length).toBeGreaterThan(1);
});

test("lists the run's folder or the whole archive", async () => {
  const list = (wholeArchive) => library.client.files.list({ runId, search: 'README', wholeArchive });
  expect((await list(false)).rows).toEqual([]);
  expect((await list(true)).rows.map(({ path }) => path)).toContain('sample.zip/README.txt');
});

test('saves a file whole and masked, and nothing that cannot be masked', async () => {
  const line = (text) => `06:00:00.000000 [debug] [MainThread]: ${text}\n`;
  const filler = line(`select '${'é '.repeat(20_000)}'`).repeat(80);
  const log = `${line('Running with dbt=1.9.0')}${filler}${line("create stage s\npassword =\n'hunter2'")}`;
  const csv = 'id\r\n1\r\n\r\n';
  const files = { 'logs/dbt.log': log, 'seeds/a.csv': csv, 'profiles.yml': 'a: b', 'target/a.bin': 'a\0b' };
  const { client, report } = await libraryWith(fileOf('big.zip', zipOf(files, { level: 0 })));
  const { rows } = await client.files.list({ runId: report.runToOpen });
  async function saved(name) {
    let text = '';
    for await (const piece of await client.files.export(rows.find((file) => file.name === name)))
      text += piece;
    return text;
  }
  expect((await saved('logs/dbt.log')) === log.replace('hunter2', '••••••')).toBe(true);
  expect(await saved('seeds/a.csv')).toBe(csv);
  await expect(saved('profiles.yml')).rejects.toThrow('holds credentials');
  await expect(saved('target/a.bin')).rejects.toThrow('not a text file');
});
