import { exactJson } from '../../../shared/json-numbers.ts';
import { commandOf, typedCommand } from './commands.ts';
import { isBareDone, PARSED, TOTALS } from './core-milestones.ts';
import type { LogFacts } from './dialect.ts';
import { ownCopy } from './own-copy.ts';
import { optionsOfEarlyLog, pythonValue, unescaped } from './run-options.ts';

const FACT_LINE =
  /^(?:Running with dbt|running dbt with|Registered adapter|Acquiring new|Concurrency:|checksum:|Command `|Sending event|\n?Done\.|(?:\[?WARNING\]?: )?Nothing to do\. Try|Found \d+ |All checks passed|\d+ checks? failed|Flushing usage|ctrl-c|Exited because|Completed with \d|1 of 1 \w+ execut)/;

/** The totals leave out an ephemeral model that failed, and this line counts it. */
const HAS_ERRORS = /^Completed with [1-9]\d* errors?(?:, \d+ partial \w+,)? and \d+ warnings?:$/;
/** How `run-operation --sql` ends. */
const INLINE_RESULT = /^1 of 1 (OK executed|ERROR executing) inline_query /;

export const OUTCOME = /^Command `\S+ ([^`]+)` (succeeded|failed) at \S+ after ([\d.]+) seconds/;

/** A log spells the pre-release `1.13.0b1` with a dash. */
const asInArtifacts = (version: string | null) => version?.replace(/-(?=(?:a|b|rc)\d+$)/, '') ?? null;

/** Gathers what dbt Core says about the invocation as a whole. */
export class CoreFacts {
  countsReused = false;
  readonly #facts: LogFacts;
  /** Before 1.5 no line gives the outcome, and a console never has it; these stand in. */
  #summary: 'success' | 'error' | null = null;
  /** From words that a project may log too. */
  #hint: 'success' | 'error' | null = null;
  #isParsed = false;
  #reachedEnd = false;
  #interrupted = false;

  constructor(facts: LogFacts) {
    this.#facts = facts;
  }

  read(message: string): void {
    if (!FACT_LINE.test(message)) return;
    const facts = this.#facts;
    const find = (pattern: RegExp) => ownCopy(pattern.exec(message)?.[1]) ?? null;

    if (message.startsWith('Acquiring')) facts.adapter ??= find(/^Acquiring new (\w+) connection/);
    else if (message.startsWith('Sending')) {
      const id = find(/'label': '([0-9a-f-]{36})'/);
      if (id) facts.trackedIds.add(id);
    } else if (message.startsWith('Running'))
      facts.dbtVersion ??= asInArtifacts(find(/^Running with dbt=(\S+)/));
    else if (message.startsWith('running')) this.#readArguments(message);
    else if (message.startsWith('Registered')) facts.adapter = find(/^Registered adapter: (\w+)/);
    else if (message.startsWith('Concurrency')) facts.target = find(/\(target='(.*)'\)/) ?? facts.target;
    else if (message.startsWith('checksum')) this.#readChecksum(message);
    else if (message.startsWith('Command')) this.#readOutcome(message);
    else if (message.startsWith('Flushing')) this.#reachedEnd = true;
    else if (/^(ctrl-c|Exited)/.test(message)) this.#interrupted = true;
    else if (message.startsWith('Found')) this.#isParsed ||= PARSED.test(message);
    else this.#readSummary(message);
  }

  /** What seemed to end the run did not. */
  nodeAtWork(): void {
    this.#hint = null;
  }

  finish(anyNodeFailed: boolean): void {
    const facts = this.#facts;
    if (facts.status !== null || (this.#interrupted && !facts.error)) return;
    const summary = this.#summary ?? this.#hint;
    const ended = this.#reachedEnd || summary !== null;
    facts.status = facts.error || (ended && anyNodeFailed) ? 'error' : summary;
  }

  #readSummary(message: string): void {
    const errors = TOTALS.exec(message)?.[1];
    const inline = INLINE_RESULT.exec(message)?.[1];
    if (errors) {
      this.#summary = errors === '0' ? (this.#summary ?? 'success') : 'error';
      this.countsReused = / REUSED=[1-9]/.test(message);
    } else if (HAS_ERRORS.test(message)) this.#summary = 'error';
    else if (inline) this.#summary = inline.startsWith('OK') ? 'success' : 'error';
    else if (isBareDone(message, this.#facts.command) || message.includes('Nothing to do'))
      this.#hint = 'success';
    // These end `dbt debug`, which parses no project.
    else if (/^\S+ checks? /.test(message) && !this.#isParsed)
      this.#hint = message.startsWith('All') ? 'success' : 'error';
  }

  #readArguments(message: string): void {
    const line = /'invocation_command': (['"])((?:\\.|(?!\1).){0,20000})\1/.exec(message)?.[2];
    const which = /which(?:=|': )'([\w-]+)'/.exec(message)?.[1];
    if (/ Namespace\(|'write_json': (?:True|False)/.test(message) && which)
      this.#facts.options = optionsOfEarlyLog(message);
    const command = line && commandOf(line);
    if (command) this.#facts.commandLine = ownCopy(unescaped(line));
    this.#facts.command = ownCopy(command || (which ? typedCommand(which) : null));
  }

  #readChecksum(message: string): void {
    this.#facts.target ??= ownCopy(/, target: (?!None,)([^,\s]+), version/.exec(message)?.[1]) ?? null;
    const vars = pythonValue(/, vars: (\{.*\}), profile: /s.exec(message)?.[1] ?? '');
    if (vars) this.#facts.vars = exactJson(vars);
  }

  #readOutcome(message: string): void {
    const [, command, outcome, seconds] = OUTCOME.exec(message) ?? [];
    const facts = this.#facts;
    // A `dbt docs serve` left running writes its last line into the midst of a later invocation.
    if (!command || facts.status !== null || (facts.command !== null && facts.command !== command)) return;
    facts.command = ownCopy(command);
    facts.status = outcome === 'succeeded' ? 'success' : 'error';
    facts.elapsedSeconds = Number(seconds);
  }
}
