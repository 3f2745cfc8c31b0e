const COMMANDS = new Set(
  'build clean clone compile debug deps docs init list ls parse retry run run-operation seed show snapshot source test'.split(
    ' ',
  ),
);

/** Options that may stand before the command, and whose value could be mistaken for it. */
const TAKES_VALUE = /^(-t|--target|--profile|--[\w-]+-(dir|path)|--state)$/;

const TYPED_AS: Record<string, string> = {
  generate: 'docs generate',
  serve: 'docs serve',
  freshness: 'source freshness',
  'source-freshness': 'source freshness',
  'snapshot-freshness': 'source snapshot-freshness',
};

/** dbt's internal name for a command, as users type it. */
export const typedCommand = (which: string): string =>
  Object.hasOwn(TYPED_AS, which) ? (TYPED_AS[which] ?? which) : which;

/** Null for a bare `dbt`, which is all that Snowflake records. */
export function commandOf(commandLine: string): string | null {
  const words = commandLine.trim().split(/\s+/);
  const at = words.findIndex(
    (word, index) => COMMANDS.has(word) && !TAKES_VALUE.test(words[index - 1] ?? ''),
  );
  const command = words[at];
  if (!command) return null;
  return command === 'docs' || command === 'source' ? words.slice(at, at + 2).join(' ') : command;
}

export const skipsParsing = (command: string | null): boolean =>
  ['clean', 'debug', 'deps', 'init', 'docs serve'].includes(command ?? '');
