/**
 * The environment of a process that holds a library. Each DuckDB query takes one of Node's four pool threads,
 * so with no more than those a quick query would wait for an import's loading and copying.
 */
export const THREAD_POOL = { UV_THREADPOOL_SIZE: '16' };
