// Times each command that reads a library, as a whole process.
import { join } from 'node:path';
import { command, INPUTS, libraryOf } from './inputs.js';
import { benchFolder, median } from './measuring.js';

const ROUNDS = 3;

function secondsFor(library, argumentsOf) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const args = argumentsOf();
    const started = performance.now();
    command(library, ...args);
    return (performance.now() - started) / 1000;
  });
  return Number(median(rounds).toFixed(2));
}

for (const input of Object.keys(INPUTS)) {
  const library = libraryOf(input);
  const builds = JSON.parse(command(library, 'runs', '--json')).filter((run) => run.command === 'build');
  const [newest, oldest] = [builds[0].run_id, builds.at(-1).run_id];
  const commands = {
    runs: () => ['runs'],
    show: () => ['show', newest],
    log: () => ['log', newest],
    diff: () => ['diff', oldest, newest],
    locate: () => ['locate', 'last', '--json'],
    sql: () => ['sql', 'select status, count(*) from results group by all'],
    verify: () => ['verify'],
    export: () => ['export', join(benchFolder(), 'views')],
  };
  const times = Object.entries(commands).map(
    ([name, argumentsOf]) => `${name} ${secondsFor(library, argumentsOf)} s`,
  );
  console.log(`${input}: ${times.join(', ')}`);
}
