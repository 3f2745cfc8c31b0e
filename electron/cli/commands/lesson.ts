import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { extname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import type { EngineClient } from '../../../shared/contract/index.ts';
import type { AnswerKey } from '../../../shared/contract/lessons.ts';
import { Refusal } from '../../../shared/errors.ts';
import { mistakesIn } from '../../../shared/lessons/lesson.ts';
import { counted } from '../../../shared/words.ts';
import { type AddCommand, EXIT } from '../command.ts';
import { printJson, printMessage, printTable, printText } from '../output.ts';
import { unwritable } from '../unwritable.ts';

interface Options {
  key?: string;
  worksheet?: string;
  markdown?: string;
  csv?: string;
  json?: boolean;
}

/** The endings also keep an output from overwriting the lesson or a file that it names. */
function refuseEndings({ key, worksheet, markdown }: Options): void {
  const rules = [
    ['--key', key, ['.html', '.md']],
    ['--worksheet', worksheet, ['.html', '.md']],
    ['--markdown', markdown, ['.md']],
  ] as const;
  for (const [option, path, endings] of rules) {
    if (path !== undefined && !endings.some((ending) => ending === extname(path).toLowerCase()))
      throw new Refusal(`${option} ${path} has no known format. End the name with ${endings.join(' or ')}.`);
  }
}

function refuseSharedFile({ key, worksheet, markdown }: Options): void {
  const paths = [key, worksheet, markdown].flatMap((path) => (path ? resolve(path) : []));
  const shared = paths.find((path, at) => paths.indexOf(path) < at);
  if (shared) throw new Refusal(`${shared} is named for two handouts. Give each its own file.`);
}

async function writeHandouts(solved: AnswerKey, { key, worksheet, markdown, csv }: Options): Promise<void> {
  const [handouts, { asMarkdown }, { asHtml }] = await Promise.all([
    import('../../../shared/lessons/handouts.ts'),
    import('../../../shared/documents/text.ts'),
    import('../../../shared/documents/html.ts'),
  ]);
  if ((markdown || csv) && !handouts.hasTables(solved)) throw new Refusal(handouts.NO_TABLES);
  const page = (path: string, withAnswers: boolean) =>
    (/\.md$/i.test(path) ? asMarkdown : asHtml)(handouts.handout(solved, withAnswers));
  const files = new Map<string, string>();
  if (key) files.set(key, page(key, true));
  if (worksheet) files.set(worksheet, page(worksheet, false));
  if (markdown) files.set(markdown, handouts.tablesAsMarkdown(solved));
  if (csv) {
    await mkdir(csv, { recursive: true }).catch(unwritable(csv));
    for (const [name, text] of Object.entries(handouts.tablesAsCsv(solved))) files.set(join(csv, name), text);
  }
  for (const [path, text] of files) await writeFile(path, text).catch(unwritable(path));
  printMessage(`Wrote ${counted(files.size, 'file')}.`);
}

async function listLessons(client: EngineClient, { json }: Options): Promise<void> {
  const lessons = await client.lessons.list();
  if (json) return printJson(lessons);
  printTable(
    ['Lesson', 'Topic', 'Steps', 'Title'],
    lessons.map(({ id, topic, stepTitles, title }) => [id, topic, stepTitles.length, title]),
  );
}

async function checkLesson(client: EngineClient, name: string, options: Options): Promise<void> {
  const isFile = existsSync(name) || /[/\\]|\.ya?ml$/i.test(name);
  const withTables = Boolean(options.key || options.worksheet || options.markdown || options.csv);
  const solved = await client.lessons.solve({
    lesson: isFile ? { path: resolve(name) } : { id: name },
    withTables,
  });
  if ('mistakes' in solved) {
    if (options.json) printJson({ mistakes: solved.mistakes });
    printMessage(mistakesIn(solved).join('\n'));
    process.exitCode = EXIT.found;
    return;
  }
  const { title, steps } = solved.lesson;
  if (options.json) printJson(solved);
  else printText(`${title}: ${counted(steps.length, 'step')}, no mistakes.`);
  if (withTables) await writeHandouts(solved, options);
}

export const addLesson: AddCommand = (program, cli) => {
  program
    .command('lesson')
    .description('check a lesson by working out its answers, and write its handouts')
    .argument('[lesson]', 'a lesson file, or the id of a built-in lesson (default: list them)')
    .option('--key <file>', 'write the answer key as .html, ready to print, or as .md')
    .option('--worksheet <file>', 'write the same without the answers')
    .option('--csv <folder>', 'write each table as a CSV file')
    .option('--markdown <file>', 'write all tables into one .md file')
    .option('--json', 'print the lesson and its answers, or its mistakes')
    .action((name: string | undefined, options: Options, command: Command) => {
      refuseEndings(options);
      refuseSharedFile(options);
      if (name === undefined && Object.keys(options).some((option) => option !== 'json'))
        throw new Refusal('Name a lesson file, or one of the lessons that `runback lesson` lists.');
      // A lesson's runs have to be imported to be checked, which is no reason to leave them in the user's library.
      command.setOptionValue('temporary', true);
      return cli.withEngine(command, (client) =>
        name === undefined ? listLessons(client, options) : checkLesson(client, name, options),
      );
    });
};
