// Each snippet becomes an ephemeral model, so that one command renders them all and an error stops only its own.

const live = (code) => `{% if execute %}${code}{% endif %}`;
const queried = (sql, code) => live(`{% set r = run_query("${sql}") %}${code}`);

export const MACROS = `
-- Usage: {{ double(...) }} or {% set x = double(<n>) %}
{% macro double(n) %}{{ return(n * 2) }}never{% endmacro %}
{% macro words(a, b='B', c=b) -%} {{ a }}/{{ b }}/{{ c }} {%- endmacro %}
{% macro grow(items) %}{% do items.append(items | length) %}{% endmacro %}
{% macro first_big(items) %}{% for n in items %}{% if n > 1 %}{% do return(n) %}{% endif %}{% endfor %}none{% endmacro %}
{% macro factorial(n) %}{{ return(1 if n < 2 else n * factorial(n - 1)) }}{% endmacro %}
{% macro rest(a) %}{{ varargs }} {{ kwargs }}{% endmacro %}
{% macro wrapped() %}<{{ caller('in') }}>{% endmacro %}
{% macro typed(a: list[str], b: int = 1) %}{{ a }}{{ b }}{% endmacro %}
{% macro sees() %}[{{ outer }}]{% endmacro %}
{% macro picked() %}{{ return(adapter.dispatch('picked', 'lab')()) }}{% endmacro %}
{% macro default__picked() %}default{% endmacro %}
{% macro duckdb__picked() %}duckdb{% endmacro %}
{% macro default__tool() %}the project's{% endmacro %}
{% macro strict() %}{{ nothing.here }}{% endmacro %}
{% test positive(model, column_name) %}{{ column_name }} > 0{% endtest %}
{% endmacro %}
`;

export const PACKAGE_MACROS = `
{% macro tool() %}{{ return(adapter.dispatch('tool', 'kit')()) }}{% endmacro %}
{% macro default__tool() %}the package's{% endmacro %}
`;

export const SNIPPETS = [
  // Whitespace and literals
  "a  {{- ' b ' -}}  c {#- x -#} d\r\n{%+ if true +%} e {% endif %}\n{% raw -%} {{ f }} {%- endraw %}",
  'no jinja\r\nat all',
  String.raw`{{ ['it\'s', "a\"b", 'é\n\t\\', '\d', 'a' 'b', none, True, 1_000, 0x1f, 1e3, 1.5e-7, 1e16, (1,), ()] }}`,
  "{{ {'b': 1, 2: {'a': (1, 2)}, 'a': none} }} {{ {'a': {'b': 1}}['a'].b }} {{ [[1, 2]].0.1 }}",
  '{{ 7 / 2 }} {{ 4 / 2 }} {{ -7 // 2 }} {{ -7 % 3 }} {{ 2 ** 70 }} {{ 0.1 + 0.2 }} {{ 1 < 2 < 2 }} {{ 1 + 2 * 3 }}',
  "{{ 'ab' * 2 }} {{ [1] + [2] }} {{ 0 or 'x' }} {{ [] and 1 }} {{ 'a' if false }}|{{ 'abcde'[1:-1] }} {{ [1, 2, 3][::-1] }}",
  "{{ '%s is %05.1f%%' % ('x', 2.25) }} {{ '%(a)s' % {'a': [1]} }} {{ '{} {n:>4} {:,.2f} {!r}'.format(1, 1234.5, 'q', n='x') }}",
  // Statements
  "{% set l = [] %}{% do l.append(1) %}{{ l.append(2) }}{% do l.extend([3]) %}{% do grow(l) %}{{ l }} {{ l.pop() }} {{ l | join(', ') }}",
  "{% set d = {} %}{% do d.update({'z': 1}, a=2) %}{{ d.get('x', 3) }} {{ d.items() }} {% for k, v in d.items() %}{{ k }}={{ v }};{% endfor %}",
  '{% set n = 0 %}{% set ns = namespace(n=0) %}{% for i in range(4) %}{% set n = n + i %}{% set ns.n = ns.n + i %}{% endfor %}{{ n }} {{ ns.n }}',
  "{% for i in range(9) if i is odd %}{% if i == 3 %}{% continue %}{% elif i > 5 %}{% break %}{% endif %}{{ loop.index }}/{{ loop.length }}{{ loop.cycle('a', 'b') }} {% endfor %}",
  '{% set seen = [] %}{% for i in [1, 2, 1] if i not in seen %}{% do seen.append(i) %}{{ i }}{% endfor %}{% for i in [] %}{% else %}none{% endfor %}',
  "{% set seen = [] %}{% for i in [1, 2, 1] if i not in seen %}{% do seen.append(i) %}{{ i }}{{ ',' if not loop.last }}{% endfor %}",
  "{% for i in [1, 2, 3] if i < 3 %}{% set outer = loop %}{{ outer.last }}{{ loop['revindex'] }} {% endfor %}",
  "{% set except = ['A', 'B'] | map('lower') %}{% for c in 'abca' if c not in except %}{{ c }}{% endfor %}",
  '{% set text | upper %} a{{ 1 }} {% endset %}{{ text }}{% filter trim %} b {% endfilter %}{% with x = 1 %}{{ x }}{% endwith %}{{ x }}{% set a, b = 1, 2 %}{{ b }}',
  // Macros
  "{{ double(2) + 1 }} {{ words('A') }} {{ words(c=1, a=2) }} {{ words() }} {{ first_big([1, 5]) }} {{ factorial(5) }}",
  "{{ rest(1, 2, x=3) }} {{ rest(*[1, 2], **{'y': 1}) }} {% call(word) wrapped() %}{{ word }}side{% endcall %} {{ typed(1) }}",
  "{% set outer = 1 %}{{ sees() }} {{ picked() }} {{ kit.tool() }} {{ lab.double(4) }} {{ test_positive('m', 'c') }}",
  // Filters, tests and methods
  "{% set p = [{'n': 'b', 'v': 1}, {'n': 'A', 'v': 2}] %}{{ p | sort(attribute='n') | map(attribute='v') | list }} {{ p | selectattr('v', '>', 1) | first }} {{ p | sum(attribute='v') }}",
  "{{ ['b', 'B', 'a'] | unique | map('upper') | reverse | join }} {{ {'b': 1, 'a': 2} | dictsort }} {{ [1, 2, 3] | batch(2, 0) | list }} {{ x | default('d') }}",
  "{% for g in [{'k': 1}, {'k': 2}, {'k': 1}] | groupby('k') %}{{ g.grouper }}:{{ g.list | length }} {% endfor %}{{ 2.5 | round }} {{ '3.7' | int }} {{ 'x' | float }}",
  "{% set p = [{'k': 1, 'meta': {'a': 2}}, {'k': 1}] %}{{ p | groupby('k') | map(attribute='grouper') | list }} {{ p | map(attribute='meta.a', default=0) | list }}",
  "{{ 'a b-c' | title }} {{ 'a\nb' | indent(2) }} {{ 'one two three four' | truncate(9, leeway=0) }} {{ {'b': '<', 'a': 1} | tojson }} {{ 'a.b' | replace('.', '_') }}",
  "{{ ' a  b '.split() }} {{ 'a,b,c'.rsplit(',', 1) }} {{ 'xax'.strip('x') }} {{ 'ab'.startswith(('x', 'a')) }} {{ '-'.join(['a', 'b']) }} {{ '7'.zfill(3) }}",
  "{{ [x is defined, none is none, 'a' is string, {} is mapping, [] is iterable, 1 is number, 6 is divisibleby 3, 1 is not in [1]] }}",
  // dbt's functions
  "{{ [var('n'), var('f'), var('yes'), var('letter'),  var('list'), var('scoped'), var('where'), var('nope', 0), var('cli')] }} {% set day = fromyaml('2026-01-02') %}{{ [day, day.year] }} {{ day }}",
  "{{ tojson({'b': [1.0, none], 'a': 'é'}) }} {{ fromjson('{\"2\": 1.0, \"1\": [true]}') }} {{ fromjson('x', 1) }} {{ fromyaml('a: [1]') }} {{ zip([1, 2], 'abc') | list }} {{ local_md5('a') }}",
  "{{ fromyaml('[e1, E10, ., -.5, .5, 1., 1.5e3, 1.5e+3, 0, 08, 010, 0x1f, 1_000, 00:30, 12:30, N, No]') }}",
  "{{ [set(none), set(1, 'x'), zip(1, [2], default=[]), api.Column.translate_type('STRING')] }}",
  "{{ set(['a', 'a']) | list }} {{ env_var('LAB_UNSET', 'x') }} {{ render('{{ 1 + 1 }}') }} {{ dict(a=1) }} {{ run_started_at.strftime('%Y') | length }}",
  '{{ target.name }} {{ target.type }} {{ target.schema }} {{ target.database }} {{ target.user }} {{ project_name }} {{ dbt_version }} {{ flags.WHICH }} {{ flags.FULL_REFRESH }}',
  "{{ this }} {{ this.name }} {{ this.schema }} {{ [this] }} {{ this.include(database=false) }} {{ this.incorporate(path={'identifier': 'x'}) }} {{ this is mapping }} {{ this.get('metadata').type }}",
  "{{ model.name }} {{ model.unique_id }} {{ model.path }} {{ model.fqn }} {{ model.config.materialized }} {{ config.get('materialized') }} {{ config.get('unique_key', 'x') }} {{ config.get('nope', 'x') }}",
  '{{ [dbt.type_string(), dbt.type_int(), dbt.type_bigint(), dbt.type_float(), dbt.type_numeric(), dbt.type_boolean(), type_timestamp(), dbt.current_timestamp()] }}',
  "{{ dbt.concat(['a', 'b']) }} {{ dbt.hash('a') }} {{ dbt.date_trunc('day', 'a') }} {{ dbt.string_literal('a') }} {{ adapter.quote('a') }}",
  "{{ log([execute, var('unset', none), config.get('materialized'), is_incremental(), should_full_refresh(), run_query('select 1') is defined], true) }}",
  "{% if not execute %}{{ log([var('unset'), nothing.at.all(1)[2], graph, load_result('x')], true) }}{% endif %}",
  "{{ log('quiet one') }}{{ print('printed') }}{{ exceptions.warn('warned') }}{{ log(none, true) }}{{ log(info=true, msg=1.0) }}",
  "{% set dt = modules.datetime %}{% set d = dt.date(2024, 3, 1) %}{{ [d - dt.timedelta(days=1), d + dt.timedelta(hours=-1), (d - dt.date(2023, 3, 1)).days, d < dt.date.today()] }} {{ (dt.datetime(2024, 1, 31, 23) + dt.timedelta(weeks=1, minutes=61)).strftime('%d.%m.%y %H:%M') }}",
  "{% set d = modules.datetime.datetime.strptime('2026-09-27', '%Y-%m-%d') %}{{ d }} {{ d.date().replace(day=1) }} {{ d.replace(2024, 2) }} {{ d.weekday() }}{{ d.isoweekday() }} {{ d.strftime('%a %A %b %B') }}",
  "{{ dbt.dateadd('DAY', -3, 'a') }}|{{ dateadd('week', 'n', 'a') }}|{{ dbt.dateadd('quarter', 1, 'a') }}|{{ dbt.datediff('a', 'b', 'day') }}|",
  `{{ dbt.cast('a', 'text') }}|{{ dbt.safe_cast('a', 'int') }}|{{ dbt.split_part('a', "','", 2) }}|{{ dbt.any_value('a') }}|{{ dbt.bool_or('a') }}|{{ dbt.escape_single_quotes("it's") }}|`,
  String.raw`{% set re = modules.re %}{{ re.sub('[^a-z$]+', '_', 'a B-c$!') }} {{ re.sub('(\\w)(x)?-', '\\2$&\\1', 'a-bx-') }} {{ re.findall('\\d+', 'a1b22') }} {{ re.findall('(a)|b', 'ab') }} {{ re.findall('(a)(b)?', 'aab') }}`,
  String.raw`{% set re = modules.re %}{{ [re.match('b', 'ab'), re.search('b$', 'ab\n')[0], re.fullmatch('a|ab', 'ab').group(), re.fullmatch('a$', 'a\n'), re.match('(a)(x)?', 'ab').groups()] }} {{ 1 if re.match('^stg_', 'stg_a') }}`,
  // Queries
  queried(
    "select 1 a, 1.50 b, 2.5::double c, 'x' d, true e, date '2026-01-02' f, timestamp '2026-01-02 03:04:05' g, null h, 1e20 i, 0.0000001::decimal(12, 8) j, -0.05 k, 3::double l",
    '{{ r.rows[0].values() }} {{ r.rows[0] | join(" ") }} {{ r.rows[0] }} {{ r.column_names }} {{ r.rows[0].b > 1 }} {{ r[0].c | int }}',
  ),
  queried(
    'select kind, count(*) n from raw.rentals group by 1 order by 1',
    "{{ r.columns[0].values() }} {{ r.columns['n'] | sum }} {{ r | length }} {{ r.rows | map(attribute='kind') | list }} {{ r.rows[:1] }} {% for k, n in r %}{{ k }}{{ n }}{% endfor %} {{ r.columns[1].name }}",
  ),
  queried('select 1; select 2', '{{ r[0][0] }}'),
  queried('select 1 a where false', '{{ r.columns[0].values() }} {{ 1 if r else 0 }} {{ r.rows | list }}'),
  "{% call statement('n', fetch_result=true) %}select 41 + 1{% endcall %}{% if execute %}{{ load_result('n')['data'] }}{% endif %}",
  "{% for c in adapter.get_columns_in_relation(source('raw', 'rentals')) %}{{ c.quoted }} {{ c.dtype }} {{ c.data_type }} {{ [c.is_string(), c.is_number(), c.is_integer(), c.is_float(), c.is_numeric()] }}; {% endfor %}",
  "{{ adapter.get_relation('lab', 'raw', 'rentals') }} {{ load_relation(this) }} {{ api.Relation.create(schema='a', identifier='b') }} {{ source('raw', 'renamed') }}",
  // Errors
  '{{ nothing() }}',
  '{% macro local() %}x{% endmacro %}{{ local() }}',
  ...[
    '{{ strict() }}',
    "{{ 'a' + 1 }}",
    '{{ 1 / 0 }}',
    "{{ {'a': 1}.b.c }}",
    '{{ double(1, 2) }}',
    '{{ double(m=1) }}',
    "{{ {}.get('a', default=1) }}",
    "{{ model.config.get('a', default=1) }}",
    '{{ [1] | select | length }}',
    '{{ 1 | nothing }}',
    '{% set a, b = [1] %}',
    '{{ range(200000) }}',
    "{% set d = {'a': 1} %}{% for k, v in d.items() %}{% do d.pop(k) %}{% endfor %}",
    "{{ var('unset') }}",
    "{{ env_var('LAB_UNSET') }}",
    "{{ exceptions.raise_compiler_error('on purpose') }}",
    "{{ adapter.dispatch('nothing')() }}",
    "{{ ref('s01') }}",
    "{{ adapter.get_relation('lab', 'raw', 'RENTALS') }}",
    "{{ run_query('select * from nowhere') }}",
  ].map(live),
];

/** Read without rendering or not, by dbt's static parser. */
export const STATIC_OR_NOT = [
  "{# note #} {{ ref('s01') }} {{ ref('lab', 's02',) }} {{ source('raw', 'rentals') }} '{\"a\": {}}'",
  "{{ config(tags=['a', 'b'], meta={'x': True, 'y': []}, enabled=True) }}",
  "{{ 'text' }}",
  "{{- ref('s01') }}",
  "{{ ref('s01') -}}",
  "{{ ref('s0' ~ 1) }}",
  "{{ (ref('s01')) }}",
  '{{ config(enabled=true) }}',
  "{{ config(meta={'n': 1}) }}",
  "{{ config({'tags': 'a'}) }}",
  "{{ config(post_hook='select 1') }}",
  '{% raw %}x{% endraw %}',
  '{{ this }}',
];
