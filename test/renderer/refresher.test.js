import { QueryClient } from '@tanstack/react-query';
import { expect, test } from 'vitest';
import { Refresher } from '../../renderer/engine/refresher.ts';

function withAnswers() {
  const client = new QueryClient();
  for (const name of ['list', 'run']) client.setQueryData([name], 'old');
  const outdated = () => ['list', 'run'].filter((name) => client.getQueryState([name]).isInvalidated);
  return { refresher: new Refresher(client, [['list']]), outdated };
}

test('outside an import, a change of the index outdates every answer', () => {
  const { refresher, outdated } = withAnswers();
  refresher.indexChanged();
  expect(outdated()).toEqual(['list', 'run']);
});

test('only the lists follow an import, and the rest catches up even if it fails', async () => {
  const { refresher, outdated } = withAnswers();
  let meanwhile;
  const importing = refresher.duringImport(async () => {
    refresher.indexChanged();
    meanwhile = outdated();
    throw new Error('cancelled');
  });
  await expect(importing).rejects.toThrow('cancelled');
  expect([meanwhile, outdated()]).toEqual([['list'], ['list', 'run']]);
});

test('an import that changes nothing outdates nothing', async () => {
  const { refresher, outdated } = withAnswers();
  await refresher.duringImport(async () => {});
  expect(outdated()).toEqual([]);
});
