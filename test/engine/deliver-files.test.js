import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deliverFiles } from '../../electron/engine/deliver-files.ts';
import { folderOf } from '../support/library.js';

test('files are replaced all together or not at all', async () => {
  const [from, to] = [folderOf({ a: 'new a', b: 'new b' }), folderOf({ a: 'old a', b: 'old b' })];
  const deliver = (...names) => deliverFiles(names.map((name) => [join(from, name), join(to, name)]));
  const delivered = () => readdirSync(to).map((name) => readFileSync(join(to, name), 'utf8'));
  await expect(deliver('a', 'missing', 'b')).rejects.toThrow('ENOENT');
  expect(delivered()).toEqual(['old a', 'old b']);
  await deliver('a', 'b');
  expect(delivered()).toEqual(['new a', 'new b']);
});
