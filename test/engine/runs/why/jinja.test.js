import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTemplate } from '../../../../electron/engine/jinja/template.ts';
import { Project } from '../../../../electron/engine/runs/why/project.ts';
import { trace } from '../../../../electron/engine/runs/why/trace.ts';
import { spelled } from '../../../../electron/engine/runs/why/wording.ts';

const reached = (code, execute) =>
  trace(code, {
    execute,
    known: new Map(),
    statementsOf: (text) => readTemplate(text).statements,
    macroNamed: () => undefined,
  });
const texts = (code, execute) =>
  reached(code, execute).flatMap(({ given }) => given[0].wordings.map(spelled));

test.each([
  ["{% if execute and x %}{{ log('a') }}{% elif y %}{{ log('b') }}{% endif %}", ['b'], ['a', 'b']],
  ["{% if execute or x %}{% else %}{{ log('a') }}{% endif %}", ['a'], []],
  ["{% if execute == false %}{{ log('a') }}{% endif %}", ['a'], []],
  ["{% set live = execute %}{% if live %}{{ log('a') }}{% endif %}", [], ['a']],
  ["{% if is_incremental() %}{{ ref('a') }}{% endif %}", [], ['a']],
  ["{{ execute and log('a') }}", [], ['a']],
  ["{% raw %}{{ log('a') }}{% endraw %}{# {{ log('b') }} #}", [], []],
  ["{{ f({'k': {'j': 1}}) }}{{ log('}} ' ~ x ~ '\\x21') }}", ['}} …!'], ['}} …!']],
  ["{{ log('%s of %d' | format('one', n)) }}", ['one of …'], ['one of …']],
  ["{{ log('Rows: ' + 3 | string) }}{{ log(n + 1) }}", ['Rows: 3', '…'], ['Rows: 3', '…']],
  ["{{ log('<' ~ (' Top ' ~ n ~ ' up ') | trim | upper ~ '>') }}", ['<TOP … UP>'], ['<TOP … UP>']],
])('%s', (code, whileParsing, afterwards) => {
  expect([texts(code, false), texts(code, true)]).toEqual([whileParsing, afterwards]);
});

test('a call is not mistaken for another on its line', () => {
  const code = "{{ ref('a') }} {% if is_incremental() %}{{ log('b') }}{{ ref('c') }}{% endif %}";
  const { uses } = new Project([{ uniqueId: 'model.p.m', resourceType: 'model', name: 'm', code }], {});
  const parsed = uses.filter(({ execute }) => !execute).map(({ key }) => key);
  expect(uses.filter(({ execute }) => execute).map(({ key }) => parsed.includes(key))).toEqual([
    true,
    false,
    false,
  ]);
});

test('broken Jinja gives calls on lines that exist, or none', () => {
  const words = '{{ }} {% %} {# #} if else endif for in set = log ( ) [ { \' " | ~ not execute \n'.split(' ');
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 60, size: 'max' }), (parts) => {
      const code = parts.join(' ');
      return reached(code, true).every(({ path }) => path[0].line <= code.split('\n').length);
    }),
  );
});

test.each(['(', 'not ', '- ', 'a if b else ', 'a ~ '])(
  'a tag that repeats "%s" without end spoils only itself',
  (part) => {
    expect(texts(`{{ ${part.repeat(50_000)} }}{{ log('a') }}`, true)).toEqual(['a']);
  },
);
