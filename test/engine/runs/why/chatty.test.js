import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readJson, sharedLibrary } from '../../../support/library.js';
import { root } from '../../../support/reference.js';

const folder = join(root, 'fixtures/chatty');
const expected = readJson(join(folder, 'expected.json'));
const CORE_RUNS = Object.keys(expected).filter((name) => expected[name].messages);
const tagOf = (message) => /\[([\w-]+)\]/.exec(message)[1];

const library = sharedLibrary(join(folder, 'chatty.zip'));

const runOf = (name) => ({ runId: expected[name].run_id });

const answers = {};
function explained(name) {
  answers[name] ??= explainAll(name);
  return answers[name];
}

async function explainAll(name) {
  const { rows } = await library.client.logs.events({ ...runOf(name), printed: true });
  const explain = ({ seq }) => library.client.why.explain({ ...runOf(name), seq });
  return Promise.all(rows.map(async (row) => ({ ...row, tag: tagOf(row.message), why: await explain(row) })));
}

const causesOf = async (name) =>
  Object.fromEntries((await explained(name)).map(({ tag, why }) => [tag, why.cause]));

test.each(CORE_RUNS)("%s: finds the messages that dbt's JSON events list, and no others", async (name) => {
  const found = await explained(name);
  const { messages } = expected[name];
  expect(found.map(({ message, phase }) => `${phase === 'parse'} ${message}`).sort()).toEqual(
    messages.map(({ message, in_parse }) => `${in_parse} ${message}`).sort(),
  );
  for (const { message, unique_id } of messages.filter(({ unique_id }) => unique_id)) {
    expect(found.findLast((row) => row.message === message).node).toBe(unique_id);
  }
});

test('leads each message through the line of the project that has its tag', async () => {
  const project = join(folder, 'project');
  const lines = readdirSync(project, { recursive: true })
    .filter((path) => /\.(sql|yml)$/.test(path))
    .flatMap((path) =>
      readFileSync(join(project, path), 'utf8')
        .split('\n')
        .map((text, at) => ({ text, place: `${path.replaceAll('\\', '/')}:${at + 1}` })),
    );
  for (const { tag, why } of await explained('selected')) {
    const places = [];
    for (const { sourceId, line } of why.path) {
      const { path, file } = await library.client.why.source({ ...runOf('selected'), sourceId });
      places.push(`${path}:${file.firstLine + line - 1}`);
    }
    // These two are put into a variable on the line before the call.
    const at =
      lines.findIndex(({ text }) => text.includes(`[${tag}]`)) + Number(['quiet', 'returned'].includes(tag));
    expect(places).toContain(lines[at].place);
    expect(why.alternatives).toEqual([]);
  }
});

test('says why each message of a selective run printed', async () => {
  expect(await causesOf('selected')).toEqual({
    twice: 'twice',
    print: 'twice',
    quiet: 'twice',
    passed: 'twice',
    'pre-hook': 'twice',
    open: 'twice',
    ephemeral: 'twice',
    shared: 'twice',
    guarded: 'execute-only',
    inline: 'execute-only',
    returned: 'execute-only',
    'parse-only': 'parse-only',
    stock: 'not-selected',
    loop: 'not-selected',
    'project-hook': 'not-selected',
    skipped: 'not-selected',
    snapshot: 'not-selected',
    test: 'not-selected',
  });
  const found = await explained('selected');
  const whyOf = (text) => found.find(({ message }) => message.includes(text)).why;
  expect(whyOf('[shared] in stock')).toMatchObject({ cause: 'not-selected', nodes: ['model.chatty.stock'] });
  expect(whyOf('[guarded]').guard.text).toBe('{% if execute %}');
  expect(whyOf('[returned]').guard).toMatchObject({ title: 'macro first_id', text: '{% if not execute %}' });
  expect(whyOf('[print]').prints.map(({ phase }) => phase)).toEqual(['parse', 'compile']);
});

test('tells a reused parse, a skipped node and an operation apart', async () => {
  expect(await causesOf('unchanged')).toMatchObject({ twice: 'parse-reused', guarded: 'execute-only' });
  expect(await causesOf('edited')).toMatchObject({ twice: 'parse-reused', stock: 'not-selected' });
  expect(await causesOf('vars')).toMatchObject({
    skipped: 'not-compiled',
    test: 'twice',
    'project-hook': 'twice',
  });
  expect(await causesOf('operation')).toMatchObject({ twice: 'not-compiled', operation: 'macro' });
});

test.each([
  ['selected', 'full', /saved manifest not found/],
  ['unchanged', 'skipped', /Nothing changed/],
  ['edited', 'partial', /1 files changed/],
  ['vars', 'full', /config vars/],
  ['operation', 'full', /not enabled/],
])("%s: the parse was %s, with dbt's reason", async (name, kind, reason) => {
  const report = await library.client.why.parse(runOf(name));
  expect(report.kind).toBe(kind);
  expect(report.said[0].message).toMatch(reason);
});

test.each(['unchanged', 'edited'])(
  '%s: what vanished is what the full parse printed and this one did not',
  async (name) => {
    const parsed = (run) =>
      expected[run].messages.filter(({ in_parse }) => in_parse).map(({ message }) => message);
    const lost = parsed('selected').filter((message) => !parsed(name).includes(message));
    const { vanished, lastFullParse } = await library.client.why.parse(runOf(name));
    // A loop is listed once, however often it would turn.
    const turns = lost.filter((message) => !message.includes('bottom'));
    expect(vanished.map(({ text }) => tagOf(text)).sort()).toEqual(turns.map(tagOf).sort());
    expect(lastFullParse).toBe(expected.selected.run_id);
  },
);

test('points at the hidden ref that dbt failed on, and at run_query without a guard', async () => {
  const { hazards } = await library.client.why.parse(runOf('vars'));
  expect(hazards.map(({ kind, isHarmful, site }) => [kind, isHarmful, site.title, site.line])).toEqual([
    ['hidden-ref', true, 'model unhinted', 3],
    ['unguarded-query', false, 'model stock', 6],
    ['hidden-ref', false, 'model hinted', 4],
  ]);
  const { rows } = await library.client.runs.nodes({ ...runOf('vars'), group: 'failed' });
  expect(rows).toMatchObject([
    { node: hazards[0].nodes[0], message: expect.stringContaining('unable to infer') },
  ]);
});

test("dbt 2.0's text log gives each message the node and cause that its JSON log gives", async () => {
  const [text, json] = [await explained('fusion-text'), await explained('fusion-json')];
  const line = ({ tag, phase, why }) => `${tag} ${phase === 'parse'} ${why.cause} ${why.nodes}`;
  expect(text.map(line).sort()).toEqual(json.map(line).sort());
  for (const { tag, phase, node, why } of json.filter(({ phase }) => phase !== 'parse')) {
    expect([node, phase]).toEqual([why.nodes[0], /hook|open/.test(tag) ? 'run' : 'compile']);
  }
  for (const { node, why } of text.filter(({ node }) => node)) expect(why.nodes).toEqual([node]);
  expect(json.filter(({ phase }) => phase === 'parse')).toHaveLength(17);
});
