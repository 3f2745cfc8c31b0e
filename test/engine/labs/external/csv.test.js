import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCsv } from '../../../../electron/engine/labs/external/csv.ts';
import { Cursor } from '../../../../electron/engine/labs/external/cursor.ts';
import { DEFAULT_FORMAT, readFormat } from '../../../../electron/engine/labs/external/file-format.ts';
import { formatHints } from '../../../../electron/engine/labs/external/format-hints.ts';
import { tokensOf } from '../../../../shared/external-lab/tokens.ts';

const read = (text, options = '') =>
  [...readCsv(Buffer.from(text), readFormat(new Cursor(tokensOf(options)), new Map()))].map(
    ({ line, fields, fault }) => (fault ? `${line}: ${fault}` : fields),
  );

const QUOTED = `field_optionally_enclosed_by = '"'`;

// biome-ignore format: one case a line
test.each([
  ['has no header, and takes either line end', '\ufeffid,name\r\n1,a\n2,b', '', [['id', 'name'], ['1', 'a'], ['2', 'b']]],
  ['has no quote character', '1,"a,b"\n', '', [['1', '"a', 'b"']]],
  ['makes NULL of \\N and of an empty field, and trims nothing', '\\N,, a ,NULL,\n', '', [[null, null, ' a ', 'NULL', null]]],
  ['escapes with a backslash', 'a\\,b,c\\\\,d\\\ne,\\\\N\n', '', [['a,b', 'c\\', 'd\ne', '\\N']]],
  ['can do without the escape', 'a\\,b\n', 'escape_unenclosed_field = none', [['a\\', 'b']]],
  ['fails on a blank line', 'h\n1\n\n2\n', 'skip_header = 1', [['1'], expect.stringMatching(/^3: the line is blank/), ['2']]],
  ['can skip blank lines', '1\r\n\r\n2\n\n', 'skip_blank_lines = true', [['1'], ['2']]],
  ['reads enclosed fields', '"a,""b""\nc","",,x"y\n', QUOTED, [['a,"b"\nc', '', null, 'x"y']]],
  ['escapes in enclosed fields', '"a\\"b"\n', `${QUOTED} escape = '\\\\'`, [['a"b']]],
  ['fails on text after a quote', '"a\nb"\n"c"d\n"e', QUOTED, [['a\nb'], expect.stringMatching(/^3: 'd' follows/), expect.stringMatching(/^4: .*never closed/)]],
  ['trims outside quotes only', ' a , " b " \n', `${QUOTED}, trim_space = true`, [['a', ' b ']]],
  ['replaces the list of NULLs', 'NA,"",\\N\n', `${QUOTED} null_if = ('NA', '')`, [[null, null, '\\N']]],
  ['can keep an empty field', 'a,\n', 'empty_field_as_null = false', [['a', '']]],
  ['takes other delimiters', 'a\tb||c\td||', "field_delimiter = '\\t' record_delimiter = '||'", [['a', 'b'], ['c', 'd']]],
  ['takes a delimiter in hex, or none', 'a,b^c\n', "field_delimiter = '0x5e'", [['a,b', 'c']]],
  ['fails on other encodings', Buffer.from('a\né\n', 'latin1'), '', [['a'], expect.stringMatching(/^2: it is not UTF-8/)]],
  ['can read Latin-1', Buffer.from('é\n', 'latin1'), "encoding = 'iso-8859-1'", [['é']]],
])('the format %s', (_, text, options, records) => {
  expect(read(text, options)).toEqual(records);
});

test.each([
  ['1,a\n2,b\n', []],
  ['1\ta\n', ["FIELD_DELIMITER = '\\t'"]],
  ['1,"a"\n', ['FIELD_OPTIONALLY_ENCLOSED_BY']],
  ['1,a\r2,b\r', ['RECORD_DELIMITER']],
  ['Orders\nid,name\n1,a\n', ['looks like a header', 'A title']],
])('a file saved as %j gets the hints %j', (text, hints) => {
  expect(formatHints([...readCsv(Buffer.from(text), DEFAULT_FORMAT)], DEFAULT_FORMAT)).toEqual(
    hints.map((hint) => expect.stringContaining(hint)),
  );
});

test('any fields survive being enclosed or escaped', () => {
  const field = fc.string({ unit: fc.constantFrom(...'a,"\\\nN é'), minLength: 1 });
  const table = fc.array(fc.array(field, { minLength: 1 }), { minLength: 1 });
  const write = (rows, spell) => rows.map((row) => `${row.map(spell).join()}\n`).join('');
  const survives = (rows) => {
    expect(
      read(
        write(rows, (text) => `"${text.replaceAll('"', '""')}"`),
        `${QUOTED} null_if = ()`,
      ),
    ).toEqual(rows);
    expect(read(write(rows, (text) => text.replace(/[,\\\n]/g, '\\$&')))).toEqual(rows);
  };
  fc.assert(fc.property(table, survives), { seed: 9 });
});
