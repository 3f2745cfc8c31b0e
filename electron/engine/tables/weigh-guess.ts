import type { DuckDBConnection } from '@duckdb/node-api';
import { isTimeType, type TypedColumn } from './column-types.ts';
import { bareValue } from './spellings.ts';
import { columnOf, firstRow, type Stage } from './stage.ts';

type Respell = (sql: string) => string;

/** Each spelling in each file, with its `plain` text and the `value` that the type makes of it. */
function spellingsIn({ type, sightings }: TypedColumn, name: string, respell: Respell): string {
  const stages = [...new Set<Stage>(sightings.map(({ stage }) => stage))];
  const texts = stages.map(
    (stage, index) =>
      `SELECT DISTINCT ${index} AS file, ${columnOf(stage, name)?.sql} AS text FROM ${stage.relation}`,
  );
  return `SELECT *, TRY_CAST(plain AS ${type}) AS value, strlen(split_part(plain, '.', 2)) AS scale
    FROM (SELECT *, ${respell('text')} AS plain FROM (${texts.join(' UNION ALL ')})) WHERE plain IS NOT NULL`;
}

/**
 * A guessed type stands only if it makes no two spellings equal and adds no digits. The exception is a
 * file that was saved again: there each file keeps to one style, and only the files differ.
 */
export async function weighGuess(
  connection: DuckDBConnection,
  guess: TypedColumn,
  name: string,
  respell: Respell,
): Promise<{ column: TypedColumn; note?: string }> {
  const { type, sightings } = guess;
  const spellings = new Set(sightings.map(({ spelling }) => spelling));
  const hasOneForm = spellings.size === 1 && (spellings.has('whole') || spellings.has('isoDate'));
  if (hasOneForm || type === 'VARCHAR') return { column: guess };

  const isDecimal = type.startsWith('DECIMAL');
  const hasOneStyle = isDecimal
    ? String.raw`min(scale) = max(scale) OR NOT bool_or(regexp_matches(plain, '\.\d+0$'))`
    : String(type !== 'DOUBLE');
  const [fails, isRewritten, isUniform, twins, scale] =
    (await firstRow(
      connection,
      `WITH spelled AS MATERIALIZED (${spellingsIn(guess, name, respell)})
       SELECT bool_or(value IS NULL),
         bool_or(text <> ${bareValue('text')} OR ${isDecimal ? 'scale <> (SELECT max(scale) FROM spelled)' : 'plain <> value::VARCHAR'}),
         (SELECT bool_and(ok) FROM (SELECT count(*) = count(DISTINCT value) AND (${hasOneStyle}) AS ok FROM spelled GROUP BY file)),
         (SELECT '"' || min(text) || '" and "' || max(text) || '"' FROM spelled
          GROUP BY value HAVING min(text) <> max(text) ORDER BY value LIMIT 1),
         max(scale)::INT
       FROM spelled`,
    )) ?? [];
  // A date that does not exist is refused later, with its row.
  if (fails && isTimeType(type)) return { column: guess };
  const asTyped = { column: { type: 'VARCHAR', sightings: [], hasNullWords: true } };
  // The profile counts the digits after a thousands mark as decimals.
  const column = isDecimal ? { ...guess, type: type.replace(/\d+\)/, `${scale})`) } : guess;
  if (fails) return asTyped;
  if (!twins) return isRewritten && !isTimeType(type) ? asTyped : { column };
  const remedy = 'give its type under "columns" in a scenario';
  return isUniform
    ? {
        column,
        note: `Column ${name}: ${twins} are taken as one value, because each file keeps to one way of writing. If it is text, ${remedy}.`,
      }
    : {
        ...asTyped,
        note: `Column ${name} was read as text, so ${twins} differ. If they are one value, write them alike, or ${remedy}.`,
      };
}
