// Follows a node's Jinja into its macros without running any of it. All it knows is the value of `execute`
// and the texts that the code spells out; of any other condition it follows both sides.

import {
  type Arguments,
  type Branch,
  type Call,
  dottedName,
  type Expression,
  namesIn,
  partsOf,
  type Routine,
  type Statement,
} from '../../jinja/tree.ts';
import {
  either,
  exactly,
  filtered,
  formatted,
  joined,
  textOf,
  truthValue,
  UNKNOWN,
  type Value,
} from './wording.ts';

export interface Place<Source> {
  source: Source;
  line: number;
  /** Tells apart the calls on one line. */
  call?: Call;
}

/** A call of one of dbt's functions that the code can reach. */
export interface Reached<Source> {
  name: string;
  given: Value[];
  named: Map<string, Value>;
  /** From the first template down to the call itself. */
  path: Place<Source>[];
  /** False if it hangs on a condition or loop that reading cannot decide. */
  isCertain: boolean;
  /** The test of `execute` that lets it be reached. */
  guard: Place<Source> | null;
}

export interface Surroundings<Source> {
  execute: boolean;
  /** Values of dotted names, such as `this.name`. */
  known: Map<string, Value>;
  statementsOf(source: Source): Statement[];
  macroNamed(name: string, isDispatched: boolean): Source | undefined;
}

interface Frame<Source> extends Pick<Reached<Source>, 'path' | 'isCertain' | 'guard'> {
  source: Source;
  variables: Map<string, Value>;
  arguments?: Pick<Reached<Source>, 'given' | 'named'>;
  output: Value[];
  returned: Value[];
  hasReturned: boolean;
}

const WATCHED = new Set(['log', 'print', 'ref', 'source', 'run_query']);
const DEEPEST_CALL = 12;
const DEEPEST_EXPRESSION = 400;
const MOST_STEPS = 30_000;

class Tracer<Source> {
  readonly reached: Reached<Source>[] = [];
  readonly #around: Surroundings<Source>;
  #steps = 0;
  #depth = 0;

  constructor(around: Surroundings<Source>) {
    this.#around = around;
  }

  /** Gives what the template returns or else writes. */
  enter(start: Pick<Frame<Source>, 'source' | 'path' | 'isCertain' | 'guard' | 'arguments'>): Value {
    const frame = { ...start, variables: new Map(), output: [], returned: [], hasReturned: false };
    this.#block(this.#around.statementsOf(start.source), frame);
    return either(...frame.returned, ...(frame.hasReturned ? [] : [joined(frame.output)]));
  }

  #block(statements: Statement[], frame: Frame<Source>): void {
    const assign = (target: Expression, value: Value) => {
      for (const name of namesIn([target]))
        frame.variables.set(name, target.type === 'name' ? value : UNKNOWN);
    };
    for (const statement of statements) {
      if (frame.hasReturned || this.#depth > DEEPEST_EXPRESSION) return;
      this.#depth++;
      if (statement.type === 'output') frame.output.push(this.#value(statement.value, frame));
      else if (statement.type === 'do') this.#value(statement.value, frame);
      else if (statement.type === 'set') assign(statement.target, this.#value(statement.value, frame));
      else if (statement.type === 'if') frame.output.push(this.#choose(statement.branches, frame));
      else if (statement.type === 'capture') {
        const from = frame.output.length;
        this.#block(statement.body, frame);
        const text = joined(frame.output.splice(from));
        if (statement.target) assign(statement.target, statement.filters.length > 0 ? UNKNOWN : text);
        else frame.output.push(UNKNOWN);
      } else if (statement.type === 'for') {
        this.#value(statement.value, frame);
        const turn = { ...frame, variables: new Map(frame.variables), output: [], isCertain: false };
        for (const name of namesIn([statement.target])) turn.variables.set(name, UNKNOWN);
        const returns = frame.returned.length;
        this.#block([...statement.body, ...statement.otherwise], turn);
        if (frame.returned.length > returns) frame.isCertain = false;
        frame.output.push(UNKNOWN);
      } else if ('body' in statement) {
        if (statement.type === 'macro') this.#bind(statement, frame);
        if (statement.type === 'call-block') this.#value(statement.call, frame);
        if (statement.type === 'with')
          for (const { target, value } of statement.assigned) assign(target, this.#value(value, frame));
        this.#block(statement.body, frame);
      }
      this.#depth--;
    }
  }

  #bind({ parameters }: Routine, frame: Frame<Source>): void {
    const { given = [], named } = frame.arguments ?? {};
    for (const [at, [name, preset]] of [...parameters].entries()) {
      // Arguments that were spread with * or ** may have replaced a default.
      const fallback = preset && !given.includes(UNKNOWN) ? this.#value(preset, frame) : UNKNOWN;
      frame.variables.set(name, named?.get(name) ?? given[at] ?? fallback);
    }
  }

  /** Takes each branch that can be taken, and gives what they write. */
  #choose(branches: Branch[], frame: Frame<Source>): Value {
    const taken: Frame<Source>[] = [];
    let { guard } = frame;
    for (const { test, line, body } of [...branches, { test: null, line: 0, body: [] }]) {
      const { truth, byExecute } = test ? this.#value(test, frame) : truthValue(true);
      if (byExecute) guard = { source: frame.source, line };
      if (truth === false) continue;
      const isCertain = frame.isCertain && truth === true && taken.length === 0;
      const branch = { ...frame, variables: new Map(frame.variables), output: [], isCertain, guard };
      taken.push(branch);
      this.#block(body, branch);
      if (truth) break;
    }
    const going = taken.filter(({ hasReturned }) => !hasReturned);
    frame.hasReturned = going.length === 0;
    if (going.length < taken.length) frame.isCertain = false;
    // As after `if not execute`, `return`: the rest of the macro is guarded too.
    if (branches.some(({ body }) => body.some(isReturn))) frame.guard = guard;
    for (const name of new Set(going.flatMap(({ variables }) => [...variables.keys()]))) {
      frame.variables.set(name, either(...going.map(({ variables }) => variables.get(name) ?? UNKNOWN)));
    }
    return either(...going.map(({ output }) => joined(output)));
  }

  #value(expression: Expression, frame: Frame<Source>): Value {
    if (this.#steps++ > MOST_STEPS || this.#depth > DEEPEST_EXPRESSION) return UNKNOWN;
    this.#depth++;
    const value = this.#read(expression, frame);
    this.#depth--;
    return value;
  }

  #read(expression: Expression, frame: Frame<Source>): Value {
    switch (expression.type) {
      case 'constant': {
        const { value } = expression;
        return typeof value === 'boolean'
          ? truthValue(value)
          : exactly(String(value ?? 'None'), Boolean(value));
      }
      case 'name':
        if (expression.name === 'execute') return truthValue(this.#around.execute, true);
        return frame.variables.get(expression.name) ?? UNKNOWN;
      case 'member': {
        const name = dottedName(expression);
        this.#value(expression.of, frame);
        return (!frame.variables.has(name.split('.')[0] ?? '') && this.#around.known.get(name)) || UNKNOWN;
      }
      case 'unary': {
        const { truth, byExecute } = this.#value(expression.of, frame);
        if (expression.operator !== 'not') return UNKNOWN;
        return { ...truthValue(truth === undefined ? undefined : !truth), byExecute };
      }
      case 'choice': {
        const { test, yes, no, line } = expression;
        const writing = (value: Expression | null): Statement[] =>
          value ? [{ type: 'output', value, line }] : [];
        return this.#choose(
          [
            { test, line, body: writing(yes) },
            { test: null, line, body: writing(no) },
          ],
          frame,
        );
      }
      case 'binary':
        return this.#binary(expression, frame);
      case 'call':
        return this.#call(expression, frame);
      case 'compare': {
        const [left = UNKNOWN, right = UNKNOWN] = this.#parts(expression, frame);
        const operator = expression.links.map((link) => link.operator).join();
        return operator === '==' || operator === '!=' ? agreement(left, right, operator === '==') : UNKNOWN;
      }
      case 'test': {
        const [value = UNKNOWN] = this.#parts(expression, frame);
        return /^(true|false)$/.test(expression.name)
          ? agreement(value, truthValue(expression.name === 'true'), true)
          : UNKNOWN;
      }
      case 'filter': {
        const value = this.#value(expression.of, frame);
        const { given } = this.#arguments(expression, frame);
        return filtered(value, expression.name, given);
      }
      default:
        this.#parts(expression, frame);
        return UNKNOWN;
    }
  }

  #parts(expression: Expression, frame: Frame<Source>): Value[] {
    return (partsOf(expression) as Expression[]).map((part) => this.#value(part, frame));
  }

  #arguments({ positional, named, spread, spreadNamed }: Arguments, frame: Frame<Source>) {
    const given = positional.map((argument) => this.#value(argument, frame));
    for (const more of [spread, spreadNamed]) if (more && this.#value(more, frame)) given.push(UNKNOWN);
    return {
      given,
      named: new Map([...named].map(([name, argument]) => [name, this.#value(argument, frame)])),
    };
  }

  #binary({ operator, ...sides }: Extract<Expression, { type: 'binary' }>, frame: Frame<Source>): Value {
    const left = this.#value(sides.left, frame);
    if (operator === 'and' || operator === 'or') {
      const decisive = operator === 'or';
      if (left.truth === decisive) return left;
      const isOpen = left.truth === undefined;
      const right = this.#value(sides.right, { ...frame, isCertain: frame.isCertain && !isOpen });
      const byExecute = left.byExecute || right.byExecute;
      return isOpen
        ? { ...UNKNOWN, truth: right.truth === decisive ? decisive : undefined, byExecute }
        : { ...right, byExecute };
    }
    if (operator === '%') {
      const given = sides.right.type === 'tuple' ? sides.right.parts : [sides.right];
      return formatted(
        left,
        '%',
        given.map((part) => this.#value(part, frame)),
      );
    }
    const right = this.#value(sides.right, frame);
    const isSum =
      [left, right].some((side) => /^[\d.]+$/.test(textOf(side) ?? '')) && ![left, right].some(hasWords);
    return operator === '~' || (operator === '+' && !isSum) ? joined([left, right]) : UNKNOWN;
  }

  #call(call: Call, frame: Frame<Source>): Value {
    const { callee, line } = call;
    const receiver = callee.type === 'member' ? this.#value(callee.of, frame) : UNKNOWN;
    const { given, named } = this.#arguments(call, frame);
    const name = dottedName(callee);
    const { isCertain, guard } = frame;
    const path = [...frame.path, { source: frame.source, line, call }];

    if (name.endsWith('.format')) return formatted(receiver, '{', given);
    // dbt's own macro starts with `if not execute`.
    if (name === 'is_incremental')
      return { ...truthValue(this.#around.execute && undefined), byExecute: true };
    if (name === 'return') {
      frame.returned.push(given[0] ?? UNKNOWN);
      frame.hasReturned = true;
    } else if (WATCHED.has(name)) {
      this.reached.push({ name, given, named, path, isCertain, guard });
      return name === 'log' || name === 'print' ? exactly('') : UNKNOWN;
    }
    const [dispatched] =
      callee.type === 'call' && dottedName(callee.callee) === 'adapter.dispatch' ? callee.positional : [];
    const source = this.#around.macroNamed(
      dispatched?.type === 'constant' ? String(dispatched.value) : name,
      dispatched !== undefined,
    );
    if (!source || path.length > DEEPEST_CALL || path.some((place) => place.source === source))
      return UNKNOWN;
    return this.enter({ source, path, isCertain, guard, arguments: { given, named } });
  }
}

/** Of two values, only truths are compared. */
function agreement(left: Value, right: Value, wanted: boolean): Value {
  if (![left, right].every((side) => /^(True|False)$/.test(textOf(side) ?? ''))) return UNKNOWN;
  return truthValue((left.truth === right.truth) === wanted, left.byExecute || right.byExecute);
}

const hasWords = ({ wordings }: Value) => wordings.every((wording) => /[^\d.]/.test(wording.join('')));

const isReturn = (statement: Statement) =>
  'value' in statement && statement.value.type === 'call' && dottedName(statement.value.callee) === 'return';

/** The calls of `log`, `print`, `ref`, `source` and `run_query` that rendering a template can reach, in order. */
export function trace<Source>(source: Source, around: Surroundings<Source>): Reached<Source>[] {
  const tracer = new Tracer(around);
  tracer.enter({ source, path: [], isCertain: true, guard: null });
  return tracer.reached;
}
