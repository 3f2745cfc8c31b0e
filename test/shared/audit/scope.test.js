import fc from 'fast-check';
import { expect, test } from 'vitest';
import { approvalOf } from '../../../shared/audit/approval.ts';
import { daysIn, keptName, scopeOf, timesIn } from '../../../shared/audit/scope.ts';
import { instantAt, wallClock } from '../../../shared/audit/time.ts';

const project = {
  projectId: 'p',
  kept: [],
  targets: ['prod'],
  firstRun: '2026-01-01T02:00:00Z',
  lastRun: '2026-03-01T02:00:00Z',
};

test('a scope defaults to all runs, by the days of its zone', () => {
  expect(scopeOf(project, { timeZone: 'America/New_York' })).toMatchObject({
    target: 'prod',
    from: '2025-12-31',
    to: '2026-02-28',
  });
});

test('each target keeps its own rules', () => {
  const keptFor = (target, fixHours) => {
    const scope = scopeOf(project, { target });
    return { ...scope, rules: { ...scope.rules, fixHours } };
  };
  const kept = [keptFor('dev', 48), keptFor('prod', 4)];
  const hoursOf = (target) => scopeOf({ ...project, kept }, { target }).rules.fixHours;
  expect([undefined, 'prod', 'qa'].map(hoursOf)).toEqual([48, 4, null]);
  expect(new Set(kept.map(keptName)).size).toBe(2);
});

test.each([
  [{ from: '2026-02-01', to: '2026-01-01' }, /ends before it begins/],
  [{ timeZone: 'Mars/Olympus' }, /not a time zone/],
  [{ from: '2026-02-30' }, /not a day/],
  [{ to: '03/04/2026' }, /not a day/],
  [{ from: '0001-01-01' }, /between the years/],
  [{ from: '2001-01-01' }, /ten years/],
])('refuses %j', (wanted, message) => expect(() => scopeOf(project, wanted)).toThrow(message));

test('reads times and days as people type them', () => {
  expect(timesIn('6:00; 2.30 pm 0600, 12am and 18:15:00')).toEqual(['00:00', '06:00', '14:30', '18:15']);
  expect(() => timesIn('25:00')).toThrow(/"25:00" is not a time/);
  expect(daysIn('Friday - Mon, wed')).toEqual(['Mon', 'Wed', 'Fri', 'Sat', 'Sun']);
  expect(daysIn('daily')).toHaveLength(7);
  expect(() => daysIn('someday')).toThrow(/not a day of the week/);
  expect(daysIn('Tues.–thurs, Sundays')).toEqual(['Tue', 'Wed', 'Thu', 'Sun']);
  for (const text of ['mon/wed/fri', 'mon-wed-fri', 'mon..fri', 'monthly'])
    expect(() => daysIn(text)).toThrow(/not a day of the week/);
});

test('finds the instant of a clock time, also when the clocks change', () => {
  expect(instantAt('2026-03-08', '02:30', 'America/New_York')).toBe('2026-03-08T07:30:00.000Z');
  expect(instantAt('2026-11-01', '01:30', 'America/New_York')).toBe('2026-11-01T05:30:00.000Z');
  const zones = fc.constantFrom('Europe/Berlin', 'Australia/Lord_Howe', 'America/Santiago', 'Asia/Kathmandu');
  const roundTrip = fc.property(fc.integer({ min: 0, max: 365 * 48 }), zones, (halfHours, zone) => {
    const wall = wallClock(Date.UTC(2026, 0, 1) + halfHours * 1_800_000, zone);
    expect(wall).toBe(
      new Date(Date.UTC(2026, 0, 1) + halfHours * 1_800_000).toLocaleString('sv-SE', { timeZone: zone }),
    );
    return wallClock(instantAt(...wall.split(' '), zone), zone) === wall;
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 500 });
});

test.each([
  [{}, 'approved beforehand, by someone else'],
  [{ approver: 'OKAFOR, Jo' }, 'approved by its author'],
  [{ approvedAt: '2026-01-10T02:00:01.000Z' }, 'approved after it first ran'],
  [{ approvedAt: '2026-01-11' }, 'approved after it first ran'],
  [{ approvedAt: '2026-01-10T01:30:00.000Z' }, 'approved after it was deployed'],
  [{ approvedAt: '2026-01-10' }, 'order of approval and first run unknown'],
  [{ approvedAt: '2026-01-09T20:00:00.000Z' }, 'order of approval and first run unknown'],
  [{ approver: 'Jo Okafor, M Lindqvist' }, 'its author is among the approvers'],
  [{ approver: 'Jo Lindqvist; M Okafor' }, 'approved beforehand, by someone else'],
  [{ approver: 'Okafor, Jo; Lindqvist, M' }, 'its author is among the approvers'],
  [{ approver: 'M Lindqvist\nJo Okafor' }, 'its author is among the approvers'],
  [{ author: 'Jo Okafor, M Lindqvist' }, 'its author is among the approvers'],
  [{ author: 'jo; max', approver: 'max | kim' }, 'its author is among the approvers'],
  [{ author: 'Okafor, Jo', approver: 'Lindqvist, Max' }, 'approved beforehand, by someone else'],
  [{ author: 'Okafor, Jo', approver: 'Okafor, Max' }, 'approved beforehand, by someone else'],
  [{ author: null }, 'approval not recorded in full'],
])('a ticket with %j was %s', (fields, approval) => {
  const change = {
    seenAt: '2026-01-10T01:00:00.000Z',
    firstRan: { at: '2026-01-10T02:00:00.000Z' },
    blind: [{ at: '2026-01-09T14:00:00.000Z' }],
  };
  const ticket = { author: 'Jo Okafor', approver: 'M Lindqvist', approvedAt: '2026-01-08', ...fields };
  expect(approvalOf(change, [{ type: 'ticket-linked', ticket }], 'UTC')).toBe(approval);
});

test.each([
  [[{}, { unsettled: 'Cancelled' }], 'ticket pending or cancelled'],
  [[{}, { isRejected: true, reference: 'chg-1' }], 'ticket rejected'],
  [[{}, { isRejected: true, reference: 'CHG-2' }], 'approved beforehand, by someone else'],
  [[{ unsettled: 'Pending' }, {}], 'approved beforehand, by someone else'],
  [[{}, { unsettled: 'Pending' }, {}], 'approved beforehand, by someone else'],
])('a ticket joined in turn with %j ends as %s', (states, approval) => {
  const change = { seenAt: '2026-01-10T01:00:00.000Z', blind: [] };
  const ticket = { reference: 'CHG-1', author: 'Jo', approver: 'Max', approvedAt: '2026-01-08' };
  const reviews = states.map((state, day) => ({
    type: 'ticket-linked',
    at: `2026-02-1${day}T00:00:00.000Z`,
    ticket: { ...ticket, ...state },
  }));
  expect(approvalOf(change, reviews, 'UTC')).toBe(approval);
});
