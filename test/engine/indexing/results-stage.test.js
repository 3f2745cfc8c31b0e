import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { readJson, sampleZip, sharedLibrary } from '../../support/library.js';
import { hasReference, reference, root } from '../../support/reference.js';

const stages = [
  ["Runback's sample", sampleZip, join(root, 'fixtures/sample/expected.json'), true],
  [
    'the reference sample',
    reference('samples/results-stage.zip'),
    reference('samples/results-stage.expected.json'),
    hasReference,
  ],
];

for (const [title, zip, expectedPath, isPresent] of stages) {
  describe.skipIf(!isPresent)(`${title}, against dbt's own JSON events`, () => {
    const library = sharedLibrary(zip);
    let expected;
    beforeAll(() => {
      expected = readJson(expectedPath);
    });

    test('gives each run its id, query id, command and status', async () => {
      const wanted = expected.map(({ run_id, query_id, command, status }) => ({
        run_id,
        query_id,
        command,
        status,
      }));
      const byId = (a, b) => (a.run_id < b.run_id ? -1 : 1);
      expect(await library.sql('select run_id, query_id, command, status from runs order by run_id')).toEqual(
        wanted.sort(byId),
      );
    });

    test('puts all runs in one project', async () => {
      expect(await library.client.projects.list()).toMatchObject([{ runs: expected.length }]);
    });

    test("gives each of the project's messages its phase and node", async () => {
      for (const { run_id, messages } of expected) {
        const events = await library.sql(
          `select message, phase, unique_id from log_events where run_id = '${run_id}' order by seq`,
        );
        const texts = new Set(messages.map(({ message }) => message));
        const found = events.filter(({ message }) => texts.has(message));
        const line = ({ message, phase, unique_id }) => `${phase} ${unique_id ?? null} ${message}`;
        expect(found.map(line).sort()).toEqual(messages.map(line).sort());
      }
    });

    test("counts each node's statements", async () => {
      for (const { run_id, statements } of expected) {
        const listsHooks = Object.keys(statements).some((id) => id.startsWith('operation.'));
        const nodes = listsHooks ? 'unique_id is not null' : "not starts_with(unique_id, 'operation.')";
        const counted = await library.pairs(
          `select unique_id, count(*) from statements where run_id = '${run_id}' and ${nodes} group by all`,
        );
        expect(counted).toEqual(statements);
      }
    });
  });
}
