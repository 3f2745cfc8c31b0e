// The closing summary in a console, where no other line gives a node's error.

import { expect, test } from 'vitest';
import { read } from '../../support/log-reader.js';

function errorsIn(results, summary) {
  const messages = [
    'Running with dbt=1.9.4',
    'Found 11 models, 478 macros',
    ...results.map((result, at) => `${at + 1} of 9 ${result} ....... [ERROR in 0.15s]`),
    'Finished running 9 table models in 0 hours 0 minutes and 3.10 seconds (3.10s).',
    ...summary.flatMap((entry) => ['', entry].flat()),
    '',
    'Done. PASS=7 WARN=0 ERROR=2 SKIP=0 TOTAL=9',
  ];
  const [invocation] = read(messages.map((message) => `18:21:37  ${message}\n`).join(''));
  return invocation.results.map(({ message }) => message);
}

const failed = (table) => `ERROR creating sql table model shop_marts.${table}`;
const refused = (name) =>
  `Database Error in model ${name} (models/${name}.sql)\n  002003 (42S02): No ${name}`;

test('dbt 1.9 gives each error without a heading', () => {
  const hook = 'shop.on-run-start.1 failed, error:\n 000904 (42000): No such column';
  const source = 'Database Error in source missing_t (models/schema.yml)\n  002003 (42S02): No such table';
  const results = [
    'ERROR hook: shop.on-run-start.1',
    failed('a'),
    failed('b'),
    'ERROR freshness of raw.missing_t',
  ];
  const summary = [hook, refused('b'), refused('a'), source].map((text) => `  ${text}`);
  expect(errorsIn(results, summary)).toEqual([hook, refused('a'), refused('b'), source]);
});

test('a model with an alias gets its error, unless it could be that of another', () => {
  const [a, b] = ['a', 'b'].map((name) => `  ${refused(name)}`);
  expect(errorsIn([failed('a'), failed('fct_b')], [a, b])).toEqual([refused('a'), refused('b')]);
  expect(errorsIn([failed('fct_b')], [['Failure in model b (models/b.sql)', b]])).toEqual([refused('b')]);
  expect(errorsIn([failed('fct_a'), failed('fct_b')], [b, a])).toEqual([null, null]);
});

test("an ephemeral model's error goes to the node whose heading it follows, and to no other", () => {
  const broken = "  Compilation Error in model eph (models/eph.sql)\n  'x' is undefined";
  expect(errorsIn([failed('a')], [['Failure in model a (models/a.sql)', broken]])).toEqual([broken.trim()]);
  expect(errorsIn([failed('fct_b'), failed('fct_c')], [broken])).toEqual([null, null]);
});

test('errors that name no failed node go to the nodes left over, if that leaves no choice', () => {
  const fixture = 'Compilation Error in model a (models/units.yml)\n  No such column';
  const [one, two] = ['ERROR b::one', 'ERROR b::two'];
  expect(errorsIn([one, two], [`  ${fixture}`, `  ${fixture}`])).toEqual([fixture, fixture]);
  expect(errorsIn([one, two], [`  ${fixture}`, '  division by zero'])).toEqual([null, null]);
  expect(errorsIn([failed('a'), failed('b')], [`  ${refused('a')}`, '  division by zero'])).toEqual([
    refused('a'),
    'division by zero',
  ]);
  expect(errorsIn([failed('cancelled')], ['  Skipping due to fail_fast'])).toEqual([null]);
});

const consoleOf = (...messages) =>
  read(['Running with dbt=1.13.0-b1', ...messages].map((message) => `08:30:00  ${message}\n`).join(''))[0];

test.each([
  ['No new changes', 2, ['reused', 'reused']],
  ['New changes detected within lag tolerance of an hour', 2, ['reused', 'reused']],
  ['Cloned from other environment within tolerance', 2, ['reused', 'reused']],
  ['NO-OP', 0, ['success', 'pass']],
])('dbt-state spares a model with "%s"', (response, reused, statuses) => {
  const { results } = consoleOf(
    'Found 1 model, 1 test, 531 macros',
    `1 of 2 OK created sql view model main.flour ..... [${response} in 0.03s]`,
    '2 of 2 PASS not_null_flour_id ..... [PASS (NO-OP) in 0.02s]',
    `Done. PASS=${2 - reused} WARN=0 ERROR=0 SKIP=0 NO-OP=0 REUSED=${reused} TOTAL=2`,
  );
  expect(results.map(({ status }) => status)).toEqual(statuses);
});

test("an exposure of a model's name does not take its error", () => {
  const results = [failed('a'), 'NO-OP exposure a'];
  expect(errorsIn(results, [`  ${refused('a')}`])).toEqual([refused('a'), null]);
});

test('the errors that the v2 parser passes on are what stopped the parse', () => {
  const missing = "[DependencyNotFound (dbt1048)]: Ref 'nope' not found in project.\n  --> models/x.sql:1:15";
  const { error } = consoleOf(
    'Delegating parse to v2 parser: dbt-core-experimental-parser parse',
    `[ERROR]: ${missing}`,
    'v2 parser failed after 0.11s (V2ParserError, exit_code=1)',
    '[ERROR]: Encountered an error:\nRuntime Error\n  v2 parser failed (exit 1); see parser output above.',
  );
  expect(error).toMatchObject({ message: missing, phase: 'parse' });
});

test.each(['[ERROR]: ', ''])('the error in --inline SQL, after "%s", is what stopped the parse', (tag) => {
  const missing =
    "Error while parsing node: inline_query\nIt depends on a node named 'zz' which was not found";
  const { error } = consoleOf(
    'Registered adapter: postgres=1.11.0',
    `${tag}${missing}`,
    `${tag}Encountered an error:\nError parsing inline query`,
  );
  expect(error).toMatchObject({ message: missing, phase: 'parse' });
});

test('show --inline-direct fails while it runs, as it parses nothing', () => {
  const { error } = consoleOf(
    'Registered adapter: postgres=1.11.0',
    "Acquiring new postgres connection 'show'",
    '[ERROR]: Encountered an error:\nDatabase Error\n  No such column',
  );
  expect(error.phase).toBe('run');
});

test('an on-run-end hook that raises fails the run, though dbt speaks of an interrupt', () => {
  const refusal = 'shop.on-run-start.0 failed, error:\n No such column';
  const { status, error, results } = consoleOf(
    'Found 1 model, 2 operations, 531 macros',
    '1 of 1 ERROR hook: shop.on-run-start.0 ..... [ERROR in 0.02s]',
    'Exited because of keyboard interrupt',
    '[ERROR]: in operation shop-on-run-start-0 (./dbt_project.yml)',
    `  ${refusal}`,
    '',
    'Done. PASS=0 WARN=0 ERROR=1 SKIP=0 NO-OP=0 REUSED=0 TOTAL=1',
    '[ERROR]: Encountered an error:\nCompilation Error in operation shop-on-run-end-0 (./dbt_project.yml)\n  No',
  );
  expect([status, error.phase, results[0].message]).toEqual(['error', 'run', refusal]);
});

test('run-operation --sql is no test, and its result is that of the run', () => {
  const { status, results, nodeNames } = consoleOf(
    '1 of 1 START executing inline_query ..... [RUN]',
    '[ERROR]: Encountered an error while running operation: Runtime Error\n  No such column',
    '1 of 1 ERROR executing inline_query ..... [ERROR in 0.11s]',
  );
  expect([status, nodeNames]).toEqual(['error', ['sql_operation inline_query']]);
  expect(results).toMatchObject([{ status: 'error', message: 'Runtime Error\n  No such column' }]);
});

test('an error that is printed before the run is said to be over belongs to its node', () => {
  const missing = 'Database Error in source gone (models/sources.yml)\n  No such table';
  const { results, events } = consoleOf(
    'Found 1 source, 401 macros',
    '1 of 1 ERROR freshness of raw.gone ..... [ERROR in 0.18s]',
    '',
    `  ${missing}`,
  );
  expect(results[0].message).toBe(missing);
  expect(events.at(-1)).toMatchObject({ phase: 'finish', slot: results[0].slot });
});

test('a console ties a batch and the error just before it to its model, which keeps the first', () => {
  const error = (text) => `Unhandled error while executing \nException on worker thread. ${text}`;
  const batch = (day, model) =>
    `Batch ${day} of 2 ERROR creating batch 2026-01-0${day} of main.${model} ..... [ERROR in 0.47s]`;
  const lines = (verb, outcome) =>
    ['a', 'b', 'c'].map(
      (model, at) => `${at + 1} of 3 ${verb} sql microbatch model main.${model} ..... [${outcome}]`,
    );
  const { results, events, nodeNames } = consoleOf(
    'Found 3 models, 433 macros',
    ...lines('START', 'RUN'),
    ...[error('first'), batch(1, 'a'), error('second'), batch(2, 'a')],
    ...[error('of b or c'), error('of c or b'), batch(1, 'b'), error('of a, b or c'), batch(1, 'c')],
    ...lines('ERROR creating', 'ERROR in 0.63s'),
  );
  expect(results.map(({ message }) => message)).toEqual([error('first'), null, null]);
  expect(nodeNames[events.find(({ message }) => message === batch(1, 'b')).slot]).toBe('model main.b');
});

test('a JSON log gives the id of a node that was skipped without being begun', () => {
  const [{ nodeNames, results }] = read(
    `${JSON.stringify({
      data: { node_info: { unique_id: 'seed.shop.s' } },
      info: {
        ...{
          level: 'info',
          thread: 'MainThread',
          name: 'SkippingDetails',
          ts: '2026-01-01T08:00:00.000000Z',
        },
        ...{ code: 'Q034', invocation_id: '00000000-0000-4000-8000-000000000001' },
        msg: '1 of 4 SKIP relation main.s ..... [SKIP]',
      },
    })}\n`,
  );
  expect(results.map(({ slot, status }) => [nodeNames[slot], status])).toEqual([['seed.shop.s', 'skipped']]);
});

test('batches that run at once are each in their own phase', () => {
  const lines = [
    [1, 'Began running node model.shop.days'],
    [1, 'Began executing node model.shop.days'],
    [2, 'Began running node model.shop.days'],
    [3, 'Began running node model.shop.days'],
    [2, 'Began executing node model.shop.days'],
    [3, 'from the body'],
    [3, 'Began compiling node model.shop.days'],
    [2, 'from a hook'],
  ];
  const [{ events }] = read(
    lines.map(([thread, message]) => `08:30:00.000000 [debug] [Thread-${thread} (]: ${message}\n`).join(''),
  );
  const phases = events.filter(({ message }) => message.startsWith('from')).map(({ phase }) => phase);
  expect(phases).toEqual(['compile', 'run']);
});
