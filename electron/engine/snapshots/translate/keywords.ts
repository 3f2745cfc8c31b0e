// Words that stand for a value. DuckDB parses them as columns, and would answer for itself.

import type { SyntaxNode } from './syntax-tree.ts';

const CLOCK_KEYWORDS = ['current_timestamp', 'current_date', 'localtimestamp', 'current_time', 'localtime'];
const SESSION_KEYWORDS: Record<string, string[]> = {
  snowflake: ['current_user'],
  postgres: [
    'user',
    'current_user',
    'session_user',
    'system_user',
    'current_role',
    'current_schema',
    'current_catalog',
  ],
};

/** In quotes the word names a column. Only the length of its place shows them. */
const keywordAmong = (words: string[], { column_names, query_location_length }: SyntaxNode) =>
  words.find((word) => word === column_names?.join().toLowerCase() && word.length === query_location_length);

export const clockKeyword = (node: SyntaxNode): string | undefined => keywordAmong(CLOCK_KEYWORDS, node);

export const sessionKeywords = (adapter: string): string[] => SESSION_KEYWORDS[adapter] ?? [];

export const sessionKeyword = (node: SyntaxNode, adapter: string): string | undefined =>
  keywordAmong(sessionKeywords(adapter), node);
