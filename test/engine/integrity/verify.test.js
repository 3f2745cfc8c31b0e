import { hash } from 'node:crypto';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { backUp as copyLibrary } from '../../../electron/engine/integrity/backup.ts';
import { checkChain } from '../../../electron/engine/integrity/chain.ts';
import { verify } from '../../../electron/engine/integrity/verify.ts';
import { finalReport } from '../../../shared/final-report.ts';
import { runback } from '../../support/cli.js';
import { listsOpenFiles, openFilesIn, tempFolder } from '../../support/folders.js';
import { fileOf, folderOf, formatZip, libraryAt, openLibrary, under, zipOf } from '../../support/library.js';

const sha256 = (content) => hash('sha256', content);
const placeOf = (content) => `originals/${sha256(content).slice(0, 2)}/${sha256(content)}`;
const [first, second] = ['daily-1', 'daily-2'].map((name) => placeOf(readFileSync(formatZip(name))));

let made;
let head;
beforeAll(async () => {
  made = mkdtempSync(join(tmpdir(), 'runback-test-'));
  const library = libraryAt({ library: made });
  await library.import(formatZip('daily-1'), formatZip('daily-2'));
  for (const text of ['select 1', 'select 2'])
    await library.client.work.save({ kind: 'query', name: 'q', text });
  head = await library.client.integrity.head();
  await library.close();
  return () => rmSync(made, { recursive: true });
});

function copy() {
  const folder = tempFolder();
  cpSync(made, folder, { recursive: true });
  return folder;
}

function editJournal(folder, edit) {
  const path = join(folder, 'journal.jsonl');
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
  writeFileSync(path, `${edit(lines).join('\n')}\n`);
}

const found = async (path, options = {}) =>
  (await verify(path, options)).findings.map(({ kind, path, text }) => `${kind} ${path}: ${text}`);

/** Every entry's time of change and, for a file, its content. */
const stateOf = (folder) =>
  ['.', ...readdirSync(folder, { recursive: true })].map((name) => {
    const facts = statSync(join(folder, name));
    return [name, facts.ctimeMs, facts.isFile() && sha256(readFileSync(join(folder, name)))];
  });

const backUp = async (library, folder) => finalReport(await library.client.integrity.backup({ folder }));

describe('a library', () => {
  test('is sound as Runback left it, and stays untouched', async () => {
    const before = stateOf(made);
    const last = readFileSync(join(made, 'journal.jsonl'), 'utf8').trimEnd().split('\n').at(-1);
    expect(head).toMatchObject({ hash: sha256(last), lines: 5 });
    const printed = `${head.hash.slice(0, 32).toUpperCase()}\n ${head.hash.slice(32)}`;
    expect(await verify(made, { hash: printed })).toMatchObject({ findings: [], files: 3, head });
    expect(stateOf(made)).toEqual(before);
    await expect(verify(made, { hash: 'abc' })).rejects.toThrow('64 characters');
  });

  test('has its changed, removed and added originals named', async () => {
    const folder = copy();
    appendFileSync(join(folder, first), 'x');
    rmSync(join(folder, second));
    writeFileSync(join(folder, 'originals/extra.zip'), '');
    writeFileSync(join(folder, 'originals/.DS_Store'), '');
    expect((await found(folder)).sort()).toEqual([
      expect.stringContaining('added originals/extra.zip'),
      expect.stringContaining(`changed ${first}: daily-1.zip has other content`),
      `removed ${second}: daily-2.zip is missing.`,
    ]);
  });

  test.each([
    [
      'an edited line',
      (lines) => lines.with(1, lines[1].replace('daily-1', 'other')),
      /breaks after line 2 \(imported other/,
    ],
    ['a removed line', (lines) => lines.toSpliced(3, 1), /breaks after line 3 \(imported daily-2/],
    ['a repeated line', (lines) => lines.toSpliced(4, 0, lines[3]), /inserted or moved: line 5/],
    ['a removed start', (lines) => lines.slice(1), /lines before line 1/],
    ['a line that is no JSON', (lines) => lines.with(3, '\0\0\0'), /Nothing can be read from line 4/],
    ['converted line ends', (lines) => lines.map((line) => `${line}\r`), /line ends/],
  ])('shows %s in its journal', async (_, edit, message) => {
    const folder = copy();
    editJournal(folder, edit);
    expect(await found(folder)).toEqual([expect.stringMatching(message)]);
  });

  test('shows a rewritten last line or a cut-off tail only against a hash', async () => {
    const folder = copy();
    editJournal(folder, (lines) => lines.with(4, lines[4].replace(/"at":"\d{4}/, '"at":"1999')));
    expect(await found(folder)).toEqual([]);
    expect(await found(folder, head)).toEqual([expect.stringContaining('No line has the given hash')]);
    editJournal(folder, (lines) => lines.slice(0, 3));
    rmSync(join(folder, placeOf('select 2')));
    expect(await found(folder)).toEqual([]);
    expect(await found(folder, head)).toHaveLength(1);
  });

  test('shows any changed byte of its journal against the latest hash', () => {
    const journal = readFileSync(join(made, 'journal.jsonl'));
    const isSeen = (at, bits) =>
      checkChain(Buffer.from(journal.with(at, journal[at] ^ bits)), head.hash).findings.length > 0;
    fc.assert(fc.property(fc.nat(journal.length - 1), fc.integer({ min: 1, max: 255 }), isSeen), {
      seed: 8,
      numRuns: 500,
    });
  });

  test('may grow and lose archives through Runback after a hash was noted', async () => {
    const folder = copy();
    await openLibrary({ library: folder }).client.library.remove({ archiveId: first.slice(-64) });
    expect(await verify(folder, head)).toMatchObject({
      findings: [],
      notes: [
        expect.stringContaining('the 1 line after it'),
        expect.stringContaining('daily-1.zip was removed'),
      ],
    });
  });

  test('is checked by the command even when it cannot be opened', async () => {
    const folder = copy();
    rmSync(join(folder, 'journal.jsonl'));
    const [sound, lost, absent] = await Promise.all([
      runback(['verify', made, '--hash', head.hash]),
      runback(['--library', folder, 'verify']),
      runback(['--library', join(folder, 'absent'), 'verify']),
    ]);
    expect([sound.status, lost.status, absent.status]).toEqual([0, 1, 2]);
    expect(lost.stdout).toContain('removed  journal.jsonl');
    expect(existsSync(join(folder, 'absent'))).toBe(false);
  });
});

describe('an evidence pack', () => {
  const files = { 'report.html': 'report', 'originals/café 1.zip': 'one', 'originals/2.zip': 'two' };
  const SHA256SUMS = Object.entries(files)
    .map(([name, text]) => `${sha256(text)}  ${name}\n`)
    .join('');
  const forms = { folder: folderOf, zip: (pack) => fileOf('pack.zip', zipOf(under('pack', pack))) };

  test.each(Object.keys(forms))('is checked as a %s', async (form) => {
    expect(await verify(forms[form]({ ...files, SHA256SUMS }), { hash: sha256(SHA256SUMS) })).toMatchObject({
      subject: 'pack',
      files: 3,
      findings: [],
    });
    const tampered = {
      SHA256SUMS,
      'report.html': 'edited',
      'originals/cafe\u0301 1.zip': 'one',
      'new.txt': '',
    };
    expect((await found(forms[form](tampered))).map((line) => line.split(':')[0])).toEqual([
      'added new.txt',
      'removed originals/2.zip',
      'changed report.html',
    ]);
  });

  test('as `runback evidence` writes it passes, against the hash that it prints', async () => {
    const [library, pack] = [copy(), join(tempFolder(), 'pack')];
    const { stdout } = await runback(['evidence', '--library', library, '--read-only', '--out', pack]);
    expect(stdout).toContain(head.hash);
    expect(await found(pack, head)).toEqual([]);
    expect(await found(pack, { hash: sha256('other') })).toHaveLength(1);
  });

  test('does not pass with a rewritten, empty or absent list', async () => {
    const rewritten = folderOf({ a: 'a', SHA256SUMS: `${sha256('a')} *./a\r\n` });
    expect(await found(rewritten)).toEqual([]);
    expect(await found(rewritten, { hash: sha256(SHA256SUMS) })).toEqual([
      expect.stringContaining('rewritten'),
    ]);
    expect(await found(folderOf({ SHA256SUMS: '' }))).toEqual(['changed SHA256SUMS: It lists no file.']);
    expect(await found(folderOf({ 'evidence.xlsx': '' }))).toEqual([
      expect.stringMatching(/^removed SHA256SUMS/),
    ]);
    await expect(found(folderOf(files))).rejects.toThrow('no SHA256SUMS');
    await expect(found(fileOf('notes.txt', 'text'))).rejects.toThrow('not a zip');
  });
});

describe('a backup', () => {
  test('is made, repaired and brought up to date while the library is open', async () => {
    const library = openLibrary({ library: copy() });
    const folder = join(tempFolder(), 'new/backup');
    expect(await backUp(library, folder)).toMatchObject({ findings: [], files: 3, head });
    expect(readdirSync(folder)).toEqual(['journal.jsonl', 'originals']);

    writeFileSync(join(folder, first), 'rotten');
    await library.client.work.save({ kind: 'query', name: 'q', text: 'select 3' });
    expect(await backUp(library, folder)).toMatchObject({ findings: [], head: { lines: 6 } });
    expect(existsSync(join(folder, placeOf('select 2')))).toBe(false);

    await library.client.library.remove({ archiveId: first.slice(-64) });
    await expect(backUp(library, folder)).rejects.toThrow(
      'holds daily-1.zip, which the library no longer does',
    );
    expect(await found(folder)).toEqual([]);
  });

  test('reports damage, and never copies it over a sound original', async () => {
    const [source, earlier] = [copy(), tempFolder()];
    const library = openLibrary({ library: source });
    await backUp(library, earlier);
    writeFileSync(join(source, first), 'rotten');
    rmSync(join(source, second));
    expect((await backUp(library, earlier)).findings).toEqual([]);
    expect((await backUp(library, tempFolder())).findings.map(({ kind }) => kind).sort()).toEqual([
      'changed',
      'removed',
    ]);
  });

  test('that was interrupted has no journal, and is resumed', async () => {
    const folder = tempFolder();
    const stop = new AbortController();
    const onProgress = ({ done }) => done === 1 && stop.abort();
    await expect(copyLibrary(made, folder, { signal: stop.signal, onProgress })).rejects.toThrow('abort');
    if (listsOpenFiles) expect(openFilesIn(made)).toEqual([]);
    expect(await found(folder)).toEqual([expect.stringMatching(/^removed journal.jsonl/)]);
    expect(await copyLibrary(made, folder, { signal: new AbortController().signal })).toMatchObject({
      findings: [],
      head,
    });
    expect(readdirSync(folder)).toEqual(['journal.jsonl', 'originals']);
  });

  test('leaves alone a folder that holds something else', async () => {
    const [source, other] = [copy(), copy()];
    editJournal(other, (lines) => lines.slice(1));
    const library = openLibrary({ library: source });
    await expect(backUp(library, other)).rejects.toThrow('holds another library');
    await expect(backUp(library, folderOf({ 'originals/mine.txt': '' }))).rejects.toThrow('is not empty');
    await expect(backUp(library, join(source, 'inside'))).rejects.toThrow('lies in the library');
    await expect(backUp(library, 'relative')).rejects.toThrow('not a whole path');
  });
});

test('a library that is open read-only answers, refuses every change, and keeps every byte', async () => {
  const folder = copy();
  // What an ordinary opening would clear away or rebuild.
  mkdirSync(join(folder, placeOf('select 1'), '..'), { recursive: true });
  writeFileSync(join(folder, placeOf('select 1')), 'select 1');
  writeFileSync(join(folder, 'index.duckdb'), 'damaged');
  const before = stateOf(folder);

  const library = openLibrary({ library: folder, readOnly: true });
  const { client } = library;
  const [{ projectId }] = await client.projects.list();
  expect(await library.values('select count(*)::int from runs')).toEqual([2]);
  expect(await client.work.read({ kind: 'query', name: 'q' })).toBe('select 2');
  for (const change of [
    () => library.import(formatZip('killed')),
    () => client.library.remove({ archiveId: first.slice(-64) }),
    () => client.projects.rename({ projectId, name: 'other' }),
    () => client.work.save({ kind: 'query', name: 'q', text: '' }),
    () => client.work.remove({ kind: 'query', name: 'q' }),
  ])
    await expect(change()).rejects.toThrow(`${folder} is open read-only`);
  await expect(client.library.open({ folder: tempFolder(), readOnly: true })).rejects.toThrow(
    'no journal.jsonl',
  );
  expect(await backUp(library, tempFolder())).toMatchObject({ findings: [], head });
  await library.close();
  expect(stateOf(folder)).toEqual(before);
});
