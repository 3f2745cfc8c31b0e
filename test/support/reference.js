import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');

const referenceFolder = resolve(root, '../shared');

/** A path in the outside test data, which is not part of the repository. */
export const reference = (...parts) => join(referenceFolder, ...parts);

export const hasReference = existsSync(reference('corpus'));

if (!hasReference) console.warn(`Skipping tests that need the outside test data in ${referenceFolder}.`);
