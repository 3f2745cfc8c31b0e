import { hash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { reviewsBySubject } from '../../../shared/audit/answers.ts';
import { approvalOf } from '../../../shared/audit/approval.ts';
import { idsOf } from '../../../shared/audit/words.ts';
import { runback } from '../../support/cli.js';
import { tempFolder } from '../../support/folders.js';
import { fileOf, filesIn, libraryWith, sampleZip, textOf } from '../../support/library.js';
import { ROW_VALUE } from '../../support/year/plan.js';
import { importedYear } from './year.js';

const year = importedYear();
const order = { of: 'runs', size: 4, seed: 'q1', by: 'Reviewer' };

async function remark(subject, rest) {
  const remarks = [
    { reviewId: randomUUID(), projectId: year.scope.projectId, subject, by: 'Reviewer', ...rest },
  ];
  await year.audit.remark({ remarks });
  return remarks[0];
}

test('a sample follows the stated rule, and is recorded once', async () => {
  const { scope } = year;
  await year.audit.draw({ scope, ...order });
  await year.audit.draw({ scope, ...order });
  const rank = (id) => hash('sha256', `q1:${id}`);
  const ids = (await year.audit.completeness({ scope })).runs.map(({ runId }) => runId);
  const lowest = ids.sort((a, b) => (rank(a) < rank(b) ? -1 : 1)).slice(0, 4);
  expect(await year.audit.samples({ scope })).toMatchObject([
    { populationSize: 57, drawsAgain: true, drawn: lowest.map((id) => ({ id })) },
  ]);
  const eve = { ...scope, from: '2025-12-31', to: '2025-12-31' };
  const foundIn = async (timeZone) => (await year.audit.samples({ scope: { ...eve, timeZone } })).length;
  expect([await foundIn('UTC'), await foundIn('America/New_York')]).toEqual([0, 1]);
  await expect(year.audit.draw({ scope: { ...scope, target: 'qa' }, ...order })).rejects.toThrow(
    /no runs to draw/,
  );
});

test('what was recorded on a project that has gone is listed until the project returns', async () => {
  const library = await libraryWith(sampleZip);
  const { audit } = library.client;
  const [{ runId, project_id: projectId }] = await library.sql(
    'select run_id as "runId", project_id from runs',
  );
  const note = (text, on, subject) => ({
    type: 'noted',
    reviewId: text,
    projectId: on,
    subject,
    by: 'Reviewer',
    text,
  });
  await audit.remark({
    remarks: [
      note('kept', projectId, { id: runId, label: 'dbt build', runId }),
      note('follows its run', 'another key', { id: runId, label: 'dbt build', runId }),
      note('misread', 'another key', { id: 'derived-0', label: 'dbt run', runId: 'derived-0' }),
    ],
  });
  const strays = async () => (await audit.strays()).map(({ text }) => text).sort();
  expect(await audit.strays()).toMatchObject([
    { kind: 'Note', on: 'dbt run', by: 'Reviewer', text: 'misread' },
  ]);
  await library.client.library.remove((await library.client.library.archives())[0]);
  expect(await strays()).toEqual(['follows its run', 'kept', 'misread']);
  await library.import(sampleZip);
  expect(await strays()).toEqual(['misread']);
});

test("a sign-off on a day without a run is one target's, unless it was recorded without one", async () => {
  const missedDay = async (target) =>
    (await year.audit.completeness({ scope: { ...year.scope, target } })).findings.filter(
      ({ kind }) => kind === 'no-run',
    );
  const [inProd] = await missedDay('prod');
  const inQa = (await missedDay('qa')).find(({ day }) => day === inProd.day);
  const on = (id) => ({ subject: { id }, at: '2026-01-01T00:00:00Z' });
  const [own, old] = [on(inProd.id), on(`no-run:${inProd.day}`)];
  const reviewsOf = reviewsBySubject([own, old]);
  expect([reviewsOf(idsOf(inProd)), reviewsOf(idsOf(inQa))]).toEqual([[own, old], [old]]);
});

test('remarks and samples survive a rebuild, and a sample stays frozen when a run is removed', async () => {
  const { scope } = year;
  await year.audit.draw({ scope, ...order });
  const [incident] = await year.audit.incidents({ scope });
  const note = await remark(incident, { type: 'noted', text: "Reloaded with password='hunter2secret'" });
  await year.audit.remark({ remarks: [note] });
  const { reviewId } = await remark(incident, { type: 'signed-off', conclusion: 'accepted', text: '' });
  await year.audit.withdraw({ reviewId, by: 'Partner' });
  const [{ drawn }] = await year.audit.samples({ scope });
  const archives = await year.library.client.library.archives();
  const { archiveId, name } = archives.find((archive) =>
    archive.name.includes(year.answers.operation.runId.slice(0, 8)),
  );
  await year.library.client.library.remove({ archiveId });

  await year.library.close();
  rmSync(join(year.folder, 'library/index.duckdb'));
  year.open();
  expect(await year.audit.reviews(scope)).toMatchObject([
    {
      type: 'noted',
      text: "Reloaded with password='••••••'",
      subject: { id: (await year.audit.incidents({ scope }))[0].id },
    },
    { type: 'signed-off', by: 'Reviewer', withdrawn: { by: 'Partner' } },
  ]);
  expect(await year.audit.samples({ scope })).toMatchObject([{ drawn, since: { added: 0, removed: 1 } }]);
  const folder = join(tempFolder(), 'pack');
  await year.audit.evidence({ scope, folder, originals: false, rowValues: false, pdf: false });
  expect(readFileSync(join(folder, 'report.html'), 'utf8')).toContain(`${name} was removed through Runback`);
  await year.library.import(join(year.zips, name));
});

describe('a ticket export', () => {
  const joined = (text, rest) =>
    year.audit.joinTickets({
      scope: { ...year.scope, timeZone: 'Europe/Berlin' },
      path: fileOf('tickets.csv', text),
      ...rest,
    });

  test.each([
    'Ticket,Title,Author,Approver,Approved at\nFIN-7,Round to_dollars finer,Jo,Max,2026-01-06 14:30\n',
    '\ufeffTickets of January\n\nNUMBER;Short Description;Assigned to;Approved By;Approval date\r\nFIN-7;Round TO_DOLLARS finer;Jo;Max;6 Jan 2026 14:30\r\n;;;;\r\n',
    'Summary,Issue key,Assignee,Labels,Labels,Custom field (Approvers),Custom field (Approved on)\n"Round to_dollars, finer",FIN-7,Jo,a,b,Max,06/Jan/26 2:30 PM\n',
    '[{"number": "FIN-7", "title": "to_dollars", "author": "Jo", "reviewer": "Max", "approved_at": "2026-01-06T13:30:00Z"}]',
  ])('is read as people save it: %j', async (text) => {
    expect((await joined(text)).matches).toMatchObject([
      {
        isInferred: true,
        subject: { label: expect.stringMatching(/^to_dollars, code changed/) },
        ticket: { reference: 'FIN-7', author: 'Jo', approver: 'Max', approvedAt: '2026-01-06T13:30:00.000Z' },
      },
    ]);
  });

  test("is proposed for a node's change even when its failure is nearer", async () => {
    const { matches } = await joined('Key,Summary,Approved\nC-1,Mend fct_revenue,2026-01-02 15:00\n');
    expect(matches.map(({ subject }) => subject.id.split(':')[0])).toEqual(['incident', 'change']);
  });

  test('takes no approval from a ticket that was rejected', async () => {
    const { matches } = await joined(
      'Number,Summary,Approval,Approver,Approval set\nC-1,to_dollars,Rejected,Max,2026-01-06\n',
    );
    expect(approvalOf({}, [{ type: 'ticket-linked', ...matches[0] }], 'UTC')).toBe('ticket rejected');
  });

  test.each([
    ['Cancelled,Max', 'ticket pending or cancelled'],
    ['Awaiting approval,Pending', 'ticket pending or cancelled'],
    ['Done,n/a', 'approval not recorded in full'],
    ['Done,Max', 'approved beforehand, by someone else'],
  ])('reads a status and an approver of %s as %s', async (cells, approval) => {
    const { matches } = await joined(
      `Key,Summary,Status,Approver,Author,Approved,Backout plan\nC-1,to_dollars,${cells},Jo,2026-01-06,TBD\n`,
    );
    const change = { seenAt: '2026-01-07T02:00:00.000Z', blind: [] };
    expect(approvalOf(change, [{ type: 'ticket-linked', ...matches[0] }], 'UTC')).toBe(approval);
  });

  test('takes every approver where a column is repeated, as Jira does', async () => {
    const { matches } = await joined('Key,Summary,Approvers,Approvers,Approvers\nC-1,to_dollars,Max,Jo,\n');
    expect(matches[0].ticket.approver).toBe('Max; Jo');
  });

  test('takes midnight without a zone for a day, as spreadsheets write one', async () => {
    const { matches } = await joined('Key,Summary,Approved\nC-1,to_dollars,2026-01-06 00:00:00\n');
    expect(matches[0].ticket.approvedAt).toBe('2026-01-06');
  });

  test('joins by run id and by a typed reference, and names the rest', async () => {
    const { changes } = await year.audit.changes({ scope: year.scope });
    const blank = { title: null, author: null, approver: null, approvedAt: null, source: null };
    await remark(changes[2], { type: 'ticket-linked', ticket: { reference: 'chg-2', ...blank } });
    const [{ runId }] = year.answers.incidents;
    const { matches, unmatched } = await joined(
      `Key,Summary\nINC-1,fct_revenue broke in ${runId}\nCHG-2,Tuning\nCHG-3,Other\n`,
    );
    expect(
      matches.map(({ ticket, subject, isInferred }) => [ticket.reference, subject.id, isInferred]),
    ).toEqual([
      ['INC-1', runId, false],
      ['INC-1', `incident:${runId}:model.ledger.fct_revenue`, false],
      ['CHG-2', changes[2].id, false],
    ]);
    expect(unmatched).toEqual(['CHG-3']);
  });

  test('asks about a date that could be either, and names what it cannot read', async () => {
    const text = 'Key,Summary,Approved\nA-1,to_dollars,06/01/2026\n';
    await expect(joined(text)).rejects.toThrow(/day or the month first/);
    expect((await joined(text, { dateOrder: 'day-first' })).matches[0].ticket.approvedAt).toBe('2026-01-06');
    expect((await joined(`${text}A-2,x,25/01/2026\nA-3,y,yes\n`)).unreadDate).toMatch(
      /"yes" in column Approved is not a date/,
    );
    await expect(joined('')).rejects.toThrow(/tickets.csv is empty/);
  });
});

describe('a pack', () => {
  const defaults = { originals: false, rowValues: false, pdf: false };
  const write = (options) =>
    year.audit.evidence({ scope: year.scope, folder: join(tempFolder(), 'pack'), ...defaults, ...options });
  const textsOf = ({ folder }) => ({
    report: readFileSync(join(folder, 'report.html'), 'utf8'),
    workbook: Object.values(filesIn(join(folder, 'evidence.xlsx')))
      .map(textOf)
      .join(),
  });

  test('masks row values and keeps typed text inert, unless asked', async () => {
    const [run] = (await year.audit.completeness({ scope: year.scope })).runs;
    await remark(run, { type: 'noted', text: '=1+1 <img src=x> \x07' });
    const pack = await write();
    const { report, workbook } = textsOf(pack);
    expect(pack.files).toEqual(['evidence.xlsx', 'report.html', 'SHA256SUMS']);
    expect(pack.counts).toMatchObject({
      Population: 58,
      Reconciliation: 60,
      Exceptions: 26,
      Incidents: 5,
      Changes: 11,
    });
    expect(workbook).toContain(
      'analytics.work.int_001, analytics.raw.fx_rates, analytics.history.accounts_history, macro.ledger.to_dollars',
    );
    for (const text of [report, workbook]) {
      expect(text).toContain('Numeric value');
      expect(text).toContain(pack.journalHash);
      expect(text).not.toMatch(new RegExp(`${ROW_VALUE}|<img|<f>`));
    }
    expect(textsOf(await write({ rowValues: true })).report).toContain(ROW_VALUE);
    await expect(write({ folder: pack.folder })).rejects.toThrow(/never overwritten/);
    await expect(write({ folder: join(year.folder, 'library/pack') })).rejects.toThrow(/inside the library/);
  });

  test('comes as a zip whose checksums hold', async () => {
    await year.audit.draw({ scope: year.scope, ...order });
    const pieces = [];
    for await (const piece of await year.audit.evidenceZip({
      scope: year.scope,
      originals: true,
      rowValues: false,
    }))
      if (typeof piece === 'string') pieces.push(Buffer.from(piece, 'base64'));
    const { SHA256SUMS, ...files } = unzipSync(Buffer.concat(pieces));
    expect(Object.keys(files).filter((path) => path.endsWith('.zip'))).toHaveLength(4);
    expect(textOf(SHA256SUMS)).toBe(
      Object.entries(files)
        .map(([path, bytes]) => `${hash('sha256', bytes)}  ${path}\n`)
        .join(''),
    );
  });

  test('is written by the command, which refuses a changed original and leaves nothing behind', async () => {
    const cwd = tempFolder();
    const library = join(year.folder, 'library');
    const evidence = (...args) => runback(['evidence', '--library', library, '--json', ...args], { cwd });
    const first = await evidence('--out', 'first', '--times', '2am,14:00', '--sample', '4', '--seed', 'q1');
    expect(first).toMatchObject({ status: 0, stderr: expect.stringContaining('--originals includes them') });
    const { journal_hash, counts } = JSON.parse(first.stdout);
    expect(counts).toMatchObject({ Sample: 4, Exceptions: 26 });
    expect(existsSync(join(cwd, 'first/originals'))).toBe(false);
    expect((await runback(['verify', join(cwd, 'first'), '--temporary'])).status).toBe(0);
    expect(journal_hash).toBe(
      hash('sha256', readFileSync(join(library, 'journal.jsonl'), 'utf8').trimEnd().split('\n').at(-1)),
    );

    const sha256 = hash('sha256', readFileSync(year.history));
    writeFileSync(join(library, 'originals', sha256.slice(0, 2), sha256), 'edited');
    expect(await evidence('--originals')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('history.csv is missing or has been changed'),
    });
    expect(readdirSync(cwd)).toEqual(['first']);
  });
});
