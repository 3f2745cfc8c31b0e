import { expect, test } from 'vitest';
import { checkChain } from '../../../electron/engine/integrity/chain.ts';
import { journalHead } from '../../../electron/engine/integrity/journal-head.ts';
import { fileOf } from '../../support/library.js';

test.each(['\n', '\r\n'])('the latest hash is one that verifying finds, with lines that end in %j', (end) => {
  const text = `{"type":"created","format":1,"at":"2026-01-01T00:00:00.000Z","previous":null}${end}`;
  const { hash } = journalHead({ paths: { journal: fileOf('journal.jsonl', text) } });
  expect(checkChain(Buffer.from(text), hash).notes).toEqual([expect.stringContaining('which is the last')]);
});
