import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readJson, sharedLibrary } from '../../../../support/library.js';
import { root } from '../../../../support/reference.js';

const fixture = (name) => join(root, 'fixtures/unbuilt', name);
const library = sharedLibrary(fixture('unbuilt.zip'));

async function replayOf(snapshot) {
  const [runId] = await library.values("select run_id from runs where command = 'snapshot'");
  return library.client.archivedSnapshots.onSeeds({ runId, uniqueId: `snapshot.dairy.${snapshot}` });
}

test.each([
  ['emptied', 'was last loaded with `--empty`, which leaves out rows'],
  ['tried', 'was last built with `--empty`, which leaves out rows'],
  ['sampled', 'was last built with `--sample`, which leaves out rows'],
])('a run is left out where `%s` %s', async (name, reason) => {
  const { frameRunIds, leftOut } = await replayOf(`${name}_history`);
  expect(leftOut.at(-1).reason).toBe(`\`${name}\` ${reason}.`);
  // The first run built everything.
  expect(frameRunIds.length).toBeGreaterThan(0);
});

test.each([
  ['hooked', 'the SQL of a hook or an operation, which Runback does not run'],
  ['failed', 'a run in which it failed'],
])('every run is left out where `%s` may have been changed by %s', async (name, cause) => {
  const { input, leftOut } = await replayOf(`${name}_history`);
  expect([input, leftOut.at(-1).reason]).toEqual([null, `\`${name}\` may have been changed by ${cause}.`]);
});

test.each(Object.entries(readJson(fixture('expected.json'))))(
  "the last frame of %s has the real table's current rows",
  async (snapshot, real) => {
    const { input, leftOut } = await replayOf(snapshot);
    const { rows } = input.scenario.frames.at(-1);
    expect(leftOut).toEqual([]);
    expect({ columns: Object.keys(rows[0]), rows: rows.map(Object.values) }).toEqual(real);
  },
);
