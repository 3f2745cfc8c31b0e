import { expect, test } from 'vitest';
import { fileOf, filesIn, formatZip, libraryWith, textOf } from '../../support/library.js';

const manifest = textOf(filesIn(formatZip('killed'))['target/manifest.json']);

const packagesOf = async ({ client }, { runToOpen }) =>
  (await client.catalog.tree({ runId: runToOpen, by: 'Project' })).folders.map(({ name }) => name);

test("a removed manifest's answers do not pass to the one that takes its content id", async () => {
  const library = await libraryWith(fileOf('manifest.json', manifest));
  expect(await packagesOf(library, library.report)).toContain('bakery');
  await library.client.library.remove({ archiveId: library.report.imported[0].archiveId });

  const report = await library.import(fileOf('manifest.json', manifest.replaceAll('bakery', 'brewery')));
  expect(await packagesOf(library, report)).toContain('brewery');
});
