import { withoutCrlf } from './line-ends.ts';

const GENERIC_TEST_CALL = /\{\{ [\w.]+\(\*\*_dbt_\w+_test_kwargs\) \}\}/;

/** dbt makes up a generic test's code, and repeats the test's config in it. That is compared as config. */
export const ownCode = (node: string, code: string | null): string =>
  (node.startsWith('test.') && GENERIC_TEST_CALL.exec(code ?? '')?.[0]) || withoutCrlf(code ?? '');
