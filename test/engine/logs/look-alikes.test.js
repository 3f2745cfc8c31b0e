// A project's own `log()` lines that begin as dbt's do.

import { expect, test } from 'vitest';
import { logOf, read } from '../../support/log-reader.js';

const WORDS = [
  'Found 0 columns to mask',
  'Parsing the payload',
  'Finished running 14 grants in this job',
  'Done.',
  'Done. All granted',
  'Nothing to do',
  '2 checks failed',
  'All checks passed',
  'Encountered an error in the feed, going on',
  'Running with dbt=1.12.8',
];

const real = logOf('twin-text').trimEnd().split('\n');
const withLineAfter = (at, words) =>
  real.toSpliced(at + 1, 0, real[at].replace(/\[\w+ ?\] (\[.*?\]): .*/, `[debug] $1: ${words}`));
const PLACES = {
  parsing: real.findIndex((line) => line.includes('checksum:')),
  'starting to run': real.findIndex((line) => line.includes('Concurrency:')),
  'running a node': real.findIndex((line) => line.includes('Began executing node')),
};

function outline(lines, words) {
  return read(lines.join('\n')).map(({ status, error, overlap, results, events }) => ({
    ...{ status, error, overlap },
    statuses: results.map((result) => result.status),
    phases: events.filter(({ message }) => message !== words).map(({ phase }) => phase),
  }));
}

test.each(WORDS.flatMap((words) => Object.keys(PLACES).map((place) => [words, place])))(
  '%j while %s changes nothing, in a whole log or a killed one',
  (words, place) => {
    const lines = withLineAfter(PLACES[place], words);
    const cut = PLACES['running a node'] + 1;
    expect(lines[PLACES[place] + 1]).toContain(words);
    expect(outline(lines, words)).toEqual(outline(real, words));
    expect(outline(lines.slice(0, cut + 1), words)).toEqual(outline(real.slice(0, cut), words));
  },
);
