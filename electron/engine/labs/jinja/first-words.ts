const TOKEN =
  /--[^\r\n]*|\/\*|e'(?:\\.|''|[^'\\])*'|'[^']*'|"[^"]*"|(\$(?:[a-z_]\w*)?\$).*?\1|\w[\w$]*|\S/gis;

/** DuckDB's comments nest. One that is never closed takes the rest. */
function pastComment(sql: string, open: number): number {
  let depth = 0;
  for (const { 0: mark, index } of sql.slice(open).matchAll(/\/\*|\*\//g)) {
    depth += mark === '/*' ? 1 : -1;
    if (depth === 0) return open + index + mark.length;
  }
  return sql.length;
}

/** How each statement in DuckDB's SQL begins, in upper case. */
export function firstWords(sql: string): string[] {
  const tokens = new RegExp(TOKEN);
  const words: string[] = [];
  let previous = ';';
  for (let found = tokens.exec(sql); found; found = tokens.exec(sql)) {
    const [text] = found;
    if (text === '/*') tokens.lastIndex = pastComment(sql, found.index);
    else if (!text.startsWith('--')) {
      if (previous === ';' && text !== ';') words.push(text.toUpperCase());
      previous = text;
    }
  }
  return words;
}
