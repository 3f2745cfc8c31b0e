/** Only by its ending, since a folder or a JSON file that is dropped here may as well be dbt's. */
export const isTablePath = (path: string): boolean => /\.(csv|tsv|parquet|jsonl|ndjson)(\.gz)?$/i.test(path);
