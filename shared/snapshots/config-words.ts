import { isCustomStrategy, META_ROLES, type Rules, rulesOf, type SnapshotConfig } from './config.ts';

export interface ConfigSentence {
  topic: 'Key' | 'Change' | 'Time' | 'Deletes' | 'Open rows' | 'Names';
  /** Backticks mark code. */
  text: string;
}

export const codeList = (names: readonly string[], type: 'conjunction' | 'disjunction' = 'conjunction') =>
  new Intl.ListFormat('en-GB', { type }).format(names.map((name) => `\`${name}\``));

function changeWords({ strategy, updatedAt, checkCols, names }: Rules): string {
  if (strategy === 'timestamp')
    return `A row has changed when its \`${updatedAt}\` is later than its open version's \`${names.dbt_valid_from}\`. No data is compared.`;
  const columns = checkCols === 'all' ? 'any column' : codeList(checkCols, 'disjunction');
  return `A row has changed when ${columns} differs from its open version.`;
}

const deleteWords = ({ hardDeletes, names }: Rules) =>
  ({
    ignore: 'A row that leaves the source stays open.',
    invalidate: 'A row that leaves the source is closed at the time of the run.',
    new_record: `A row that leaves the source is closed at the time of the run, and gets a deletion record with \`${names.dbt_is_deleted}\` set to True.`,
  })[hardDeletes];

/** A snapshot's config in plain words. */
export function configInWords(config: SnapshotConfig): ConfigSentence[] {
  const rules = rulesOf(config);
  const { key, updatedAt, marker, names } = rules;
  const renamed = META_ROLES.filter((role) => names[role] !== role);
  const sentences: ConfigSentence[] = [
    { topic: 'Key', text: key.length > 0 ? `Rows are matched by ${codeList(key)}.` : 'No key is set.' },
    {
      topic: 'Change',
      text: isCustomStrategy(config)
        ? `The custom strategy \`${config.strategy}\` decides what has changed. Runback assumes: ${changeWords(rules)}`
        : changeWords(rules),
    },
    {
      topic: 'Time',
      text: `A change closes the old version and opens the new one at ${updatedAt ? `the row's \`${updatedAt}\`` : 'the time of the run'}.`,
    },
    { topic: 'Deletes', text: deleteWords(rules) },
    { topic: 'Open rows', text: `An open version has \`${marker ?? 'NULL'}\` in \`${names.dbt_valid_to}\`.` },
  ];
  if (renamed.length > 0) {
    const pairs = renamed.map((role) => `\`${role}\` is called \`${names[role]}\``);
    sentences.push({ topic: 'Names', text: `${pairs.join(', ')}.` });
  }
  return sentences;
}
