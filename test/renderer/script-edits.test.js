import { expect, test } from 'vitest';
import { withArrival, withoutFiles, withRenamed } from '../../renderer/external-lab/script-edits.ts';

const OTHERS = "-- upload: a.csv.gz\nselect '-- upload: a.csv', -- delete: a.csv\n2;";
const SCRIPT = `-- upload: a.csv\n${OTHERS} --DELETE : a.csv;\nlist @s;`;

test("a renamed file's lines follow it, however they are written", () =>
  expect(withRenamed(SCRIPT, 'a.csv', '$&.csv')).toBe(
    `-- upload: $&.csv\n${OTHERS} -- delete: $&.csv\nlist @s;`,
  ));

test("a removed file's lines go with it", () =>
  expect(withoutFiles({ script: SCRIPT, files: [] }, ['a.csv']).script).toBe(`${OTHERS}\nlist @s;`));

test('an arrival ends the statement before it', () =>
  expect(withArrival('select 1 -- one', ['a.csv'])).toBe('select 1; -- one\n\n-- upload: a.csv\n'));
