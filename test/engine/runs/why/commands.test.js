// The events are those that dbt 1.12 logs for these commands, without the ones that do not matter here.

import { expect, test } from 'vitest';
import { folderOf, libraryWith } from '../../../support/library.js';

const NODES = {
  'model.shop.a': { resource_type: 'model', name: 'a', raw_code: "{{ log('in the model', true) }}" },
  'operation.shop.shop-on-run-start-0': {
    ...{ resource_type: 'operation', name: 'shop-on-run-start-0' },
    raw_code: "{{ log('in the hook', true) }}",
  },
};

function filesOf(command, afterParse) {
  const events = [
    ['MainReportVersion', 'Running with dbt=1.12.0'],
    ['MainReportArgs', `running dbt with arguments {'invocation_command': 'dbt ${command}'}`],
    ['JinjaLogInfo', 'in the model'],
    ['JinjaLogInfo', 'in the hook'],
    ['FoundStats', 'Found 1 model, 1 operation, 500 macros'],
    ...afterParse,
  ].map(([name, msg], at) => {
    const ts = `2026-01-01T00:00:0${at}.000000Z`;
    return JSON.stringify({
      data: {},
      info: { name, msg, ts, level: 'info', thread: 'MainThread', invocation_id: command },
    });
  });
  const metadata = {
    dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json',
    ...{ invocation_id: command, project_name: 'shop' },
  };
  return {
    [`${command}/logs/dbt.log`]: events.join('\n'),
    [`${command}/target/manifest.json`]: JSON.stringify({ metadata, nodes: NODES }),
  };
}

test("what dbt ls lists is not the project's, and only some commands compile", async () => {
  const { client } = await libraryWith(
    folderOf({
      ...filesOf('ls', [['PrintEvent', 'shop.a']]),
      ...filesOf('clone', []),
      ...filesOf('compile', [['JinjaLogInfo', 'in the hook']]),
    }),
  );
  const reasonsIn = async (runId) => {
    const seqs = await client.why.messages({ runId });
    return Promise.all(seqs.map(async (seq) => (await client.why.explain({ runId, seq })).reasons.join(' ')));
  };
  expect(await reasonsIn('ls')).toHaveLength(2);
  expect((await reasonsIn('clone'))[0]).toContain('`dbt clone` compiles no nodes');
  expect((await reasonsIn('compile'))[1]).toContain('again when the hook is compiled');
});
