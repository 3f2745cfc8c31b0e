// Why one call printed when it did, and not at other times.

import type { Explanation, ParseFacts } from '../../../../shared/contract/why.ts';
import { hasFailed, ONLY_COMPILING } from '../../../../shared/statuses.ts';
import { counted } from '../../../../shared/words.ts';
import { isParsing, levelOf, type Message, wasChanged } from './messages.ts';
import { isDbts, titleOf, type Use } from './project.ts';

export type Verdict = Pick<Explanation, 'cause' | 'headline' | 'reasons'>;

export interface Evidence {
  use: Use;
  /** The same call in the node's other rendering, if it can be reached there. */
  counterpart: Use | undefined;
  /** All that the call wrote for this node, its unit tests aside. */
  prints: Message[];
  /** Whether it also printed in a unit test of the node. */
  wasTested: boolean;
  parse: ParseFacts;
  command: string | null;
  /** Whether dbt stopped on an error outside any node. */
  wasStopped: boolean;
  /** Whether no file says how the run ended. */
  lacksEnd: boolean;
  /** Whether the log starts after the parse. */
  lacksStart: boolean;
  /** Undefined if the node took no part in the run. */
  result: { status: string | null } | undefined;
}

/** The kinds of node that a command renders a second time. Those not listed here take all that are selected. */
const RENDERED_BY: Record<string, string[]> = {
  run: ['model', 'operation'],
  test: ['test', 'unit_test', 'operation'],
  seed: ['seed', 'operation'],
  snapshot: ['snapshot', 'operation'],
  build: ['model', 'test', 'unit_test', 'seed', 'snapshot', 'function', 'operation'],
  parse: [],
  ls: [],
  list: [],
  'run-operation': [],
  clone: [],
  'source freshness': ['operation'],
  freshness: ['operation'],
};

const EVERYTHING_IS_PARSED =
  'To learn what depends on what, dbt renders the Jinja of the whole project with `execute` false, before it looks at what was selected.';
const REMEDY = 'To silence it while dbt parses, put the call under `{% if execute %}`.';

/** `dbt compile` renders a project's hook too, and does not run it. */
const secondRendering = ({ root }: Use): string =>
  root.hook
    ? 'when the hook runs'
    : `when the ${root.owner.resourceType === 'operation' ? 'hook' : 'node'} is compiled`;

function inParseAlone({ use, counterpart, command, wasStopped, lacksEnd, result }: Evidence): Verdict {
  const { name, resourceType, materialized } = use.root.owner;
  if (!counterpart) {
    const reasons = ['The call is reached only while `execute` is false, which is while dbt parses.'];
    return { cause: 'parse-only', headline: 'Printed only while parsing', reasons };
  }
  const unrendered = (cause: Verdict['cause'], headline: string, why: string): Verdict => ({
    cause,
    headline,
    reasons: [EVERYTHING_IS_PARSED, why, REMEDY],
  });
  const notCompiled = (why: string) => unrendered('not-compiled', 'Printed by the parse alone', why);
  const kinds = command !== null && Object.hasOwn(RENDERED_BY, command) ? RENDERED_BY[command] : undefined;
  const isHook = use.root.hook !== null || resourceType === 'operation';

  // Where a table cannot be cloned, dbt makes a view of it, with the node's hooks.
  if (kinds?.length === 0 && !(command === 'clone' && use.root.hook))
    return notCompiled(`\`dbt ${command}\` compiles no nodes, so nothing rendered it again.`);
  if (use.root.hook && materialized === 'ephemeral')
    return notCompiled(`\`${name}\` is ephemeral, so dbt builds nothing for it and never runs its hooks.`);
  if (result?.status === 'skipped') return notCompiled(`\`${name}\` was skipped, so it was not compiled.`);
  if (result && hasFailed(result.status))
    return notCompiled(`\`${name}\` failed, and did not reach this call again.`);
  if (result && isHook && ONLY_COMPILING.includes(command ?? '')) {
    return notCompiled(`\`dbt ${command}\` does not run hooks.`);
  }
  if (result) {
    const why = counterpart.isCertain
      ? ''
      : ' It also hangs on a condition or loop, which can have gone another way.';
    return notCompiled(`The log does not show the call again ${secondRendering(use)}.${why}`);
  }
  if (lacksEnd) return notCompiled(`The log ends without showing that dbt came to \`${name}\`.`);
  if (wasStopped) return notCompiled(`The run ended before dbt came to \`${name}\`.`);
  if (resourceType === 'operation') return notCompiled('The log does not show that this hook ran.');
  if (materialized === 'ephemeral') {
    return notCompiled(`\`${name}\` is ephemeral, and no node that reads it was compiled.`);
  }
  const why =
    kinds && !kinds.includes(resourceType)
      ? `\`dbt ${command}\` leaves out every ${resourceType.replace('_', ' ')}, so \`${name}\` was not compiled.`
      : `\`${name}\` took no part in this run, so it was not compiled.`;
  return unrendered(
    'not-selected',
    `Printed by a ${resourceType.replace('_', ' ')} that was not selected`,
    why,
  );
}

function afterParseAlone({ use, counterpart, parse, lacksStart }: Evidence): Verdict {
  const printed = `It printed ${secondRendering(use).replace(' is ', ' was ').replace('runs', 'ran')}, with \`execute\` true.`;
  if (!counterpart) {
    const reasons = [printed, 'While dbt parses, `execute` is false and the call is not reached.'];
    return { cause: 'execute-only', headline: 'Kept out of the parse by `execute`', reasons };
  }
  if (parse.kind === 'skipped' || (parse.kind === 'partial' && !wasChanged(use, parse))) {
    const reused =
      parse.kind === 'skipped'
        ? 'No file had changed, so dbt reused its saved manifest and rendered nothing while parsing.'
        : 'dbt parsed only what had changed, and took this node from its saved manifest.';
    const inFull = `A full parse ${counterpart.isCertain ? 'prints' : 'can print'} the message as well.`;
    return {
      cause: 'parse-reused',
      headline: 'Partial parsing spared it a second print',
      reasons: [printed, `${reused} ${inFull}`],
    };
  }
  const why = lacksStart
    ? 'The log starts after the parse, so it cannot show whether the call printed there too.'
    : !counterpart.isCertain
      ? 'The parse did not print it. The call hangs on a condition or loop, which can go another way while dbt parses.'
      : parse.kind === 'unknown'
        ? 'The parse did not print it. dbt may have reused its saved manifest, but this log does not say.'
        : 'The log does not show it in the parse, though the code would reach it there.';
  return { cause: 'once', headline: 'Printed after the parse', reasons: [printed, why] };
}

function inBoth({ use, prints }: Evidence): Verdict {
  const reasons = [
    `dbt renders the Jinja of ${use.root.hook || use.root.overload ? 'the ' : ''}${titleOf(use.root)} while parsing, with \`execute\` false, and again ${secondRendering(use)}, with \`execute\` true.`,
    REMEDY,
  ];
  const headline =
    prints.length === 2
      ? 'Printed twice'
      : `Printed in both renderings, ${counted(prints.length, 'time')} in all`;
  return { cause: 'twice', headline, reasons };
}

export function verdictOnNode(evidence: Evidence): Verdict {
  const { prints, use } = evidence;
  const judge = prints.every(isParsing) ? inParseAlone : prints.some(isParsing) ? inBoth : afterParseAlone;
  const verdict = judge(evidence);
  const { owner, hook } = use.root;
  if (owner.isBatched && !hook && prints.filter((print) => !isParsing(print)).length > 1)
    verdict.reasons.push(`\`${owner.name}\` is a microbatch model, which dbt compiles once for each batch.`);
  if (evidence.wasTested)
    verdict.reasons.push('It also printed in a unit test, which renders the model for itself.');
  if (levelOf(use) === 'debug') {
    verdict.reasons.push(
      'Without `info=true` it goes to the log file, and to the console only with `--debug`.',
    );
  }
  return verdict;
}

const OWN_PARSE =
  'twice, with `execute` false and then true, even if it took the project from its saved manifest.';

export const verdictOnUnitTest = ({ root }: Use): Verdict => ({
  cause: 'once',
  headline: 'Printed by a unit test',
  reasons: [`For each unit test of \`${root.owner.name}\`, dbt renders the model's Jinja ${OWN_PARSE}`],
});

export const verdictOnInline = (): Verdict => ({
  cause: 'once',
  headline: "Printed by the command's SQL",
  reasons: [`dbt renders the Jinja given to \`--sql\` or \`--inline\` ${OWN_PARSE}`],
});

export function verdictOnSeveral(nodes: number, message: Message): Verdict {
  const unnamed = isParsing(message) ? 'dbt names no node while it parses' : 'the log does not name the node';
  const reasons = [`The text is the same for each of them, and ${unnamed}.`];
  if (isParsing(message)) reasons.push(EVERYTHING_IS_PARSED, REMEDY);
  return { cause: 'ambiguous', headline: `Printed by one of ${counted(nodes, 'node')}`, reasons };
}

export function verdictOnMacro({ root }: Use, message: Message, command: string | null): Verdict {
  const { name } = root.owner;
  if (isDbts(root.owner)) {
    const reasons = [
      `\`${name}\` comes with dbt or its adapter, and calls \`log()\` as a project's macro would.`,
    ];
    return { cause: 'dbt', headline: "Printed by one of dbt's own macros", reasons };
  }
  const how = /^generate_\w+_name$/.test(name)
    ? 'dbt calls this macro for every node while it parses, to work out where the node is built.'
    : name.endsWith('generate_latest_version_pointer_alias')
      ? "dbt calls this macro once it has built a model's latest version, to name the view that points at it."
      : name.startsWith('materialization_')
        ? 'This is a materialization. dbt calls it for each node that uses it, with `execute` true.'
        : command === 'run-operation' && !isParsing(message)
          ? '`dbt run-operation` calls a macro directly, after the parse and with `execute` true.'
          : "No node's code calls it by name. dbt's own macros can, and so can the project's `query-comment` or a node that is disabled.";
  return { cause: 'macro', headline: `Printed by the macro \`${name}\``, reasons: [how] };
}
