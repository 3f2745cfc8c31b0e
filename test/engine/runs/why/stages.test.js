import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copiedLibrary, readJson, sampleZip } from '../../../support/library.js';
import { hasReference, reference, root } from '../../../support/reference.js';

const stages = [[sampleZip, join(root, 'fixtures/sample/expected.json')]];
if (hasReference)
  stages.push([reference('samples/results-stage.zip'), reference('samples/results-stage.expected.json')]);

test.each(stages.map((stage, at) => [at + 1, ...stage]))(
  "results stage %i: finds exactly the messages that dbt's JSON events list",
  async (_, zip, expectedPath) => {
    const { client } = await copiedLibrary(zip);
    const runs = readJson(expectedPath);
    const isHook = (node) => Boolean(node?.startsWith('operation.'));
    // The outside sample's list leaves out what project hooks print after the parse.
    const listsHooks = runs.some(({ messages }) => messages.some(({ unique_id }) => isHook(unique_id)));
    for (const { run_id: runId, messages } of runs) {
      const printed = await client.logs.events({ runId, printed: true });
      const rows = printed.rows.filter(({ node }) => listsHooks || !isHook(node));
      const line = ({ phase, message }) => `${phase} ${message}`;
      expect(rows.map(line).sort()).toEqual(messages.map(line).sort());

      const last = rows.findLast(({ node }) => node);
      if (last) expect((await client.why.explain({ runId, seq: last.seq })).nodes).toEqual([last.node]);
    }
  },
);
