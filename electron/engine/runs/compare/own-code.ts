import { withoutCrlf } from './line-ends.ts';

/** For a definition: its code, followed by that of a function's overloads. */
export const CODE_WITH_OVERLOADS = `raw_code || coalesce(array_to_string(
    [printf(e'\\n\\n-- %s\\n%s', body->>'name', body->>'code') for body in json_extract(facts, '$.overload_bodies[*]')], ''), '')`;

const GENERIC_TEST_CALL = /\{\{ [\w.]+\(\*\*_dbt_\w+_test_kwargs\) \}\}/;

/** dbt makes up a generic test's code, and repeats the test's config in it. That is compared as config. */
export const ownCode = (node: string, code: string | null): string =>
  (node.startsWith('test.') && GENERIC_TEST_CALL.exec(code ?? '')?.[0]) || withoutCrlf(code ?? '');
