/** For a row of `store.runs`. Under `--empty` every `ref` and `source` gives no rows, so no test can find any. */
export const READS_NO_ROWS = "coalesce(json_exists(options, '$.empty'), false)";

/** Likewise. Under `--sample` they give only the rows of a span of time. */
export const READS_A_SAMPLE = "coalesce(json_exists(options, '$.sample'), false)";
