// Runs statements as Jinja does in dbt, with `do`, `break`, `continue` and `return()`.

import { fail, JinjaError, refuse } from './errors.ts';
import { argumentsOf, callOf, evaluate, Scope, type Surroundings } from './evaluate.ts';
import { filterNamed } from './filters.ts';
import { Namespace } from './globals.ts';
import { equal } from './operators.ts';
import { checkFilters, scopeFor } from './prepare.ts';
import { readTemplate } from './template.ts';
import { str } from './text.ts';
import { dottedName, type Expression, type Loop, namesIn, type Routine, type Statement } from './tree.ts';
import {
  type Callable,
  checkLength,
  Dict,
  isTrue,
  itemsOf,
  orElse,
  own,
  Thing,
  tuple,
  Undefined,
  type Value,
} from './values.ts';

/** Python runs out of stack at about this depth. */
const DEEPEST_MACRO = 100;
/** How many of the items to come a member of `loop` depends on. */
const LOOKS_AHEAD = { last: 1, nextitem: 1, length: Infinity, revindex: Infinity, revindex0: Infinity };

/** Thrown by `return()`, and caught by the macro that dbt called. */
export class Returned extends JinjaError {
  constructor(readonly value: Value) {
    super('return() works only inside a macro.');
  }
}

type Jump = 'break' | 'continue' | undefined;
/** One thing that a template wrote. */
export type Written = { value: Value; expression: Expression };
type Output = { text: string; written?: Written[] | undefined };

function assign(target: Expression, value: Value, scope: Scope): void {
  if (target.type === 'member') {
    const holder = scope.get(dottedName(target.of));
    if (!(holder instanceof Namespace)) fail('cannot assign attribute on non-namespace object');
    holder.values.set(target.name, value);
  } else if (target.type === 'tuple') {
    const [items, { length }] = [itemsOf(value), target.parts];
    if (items.length > length) fail(`too many values to unpack (expected ${length})`);
    if (items.length < length) fail(`not enough values to unpack (expected ${length}, got ${items.length})`);
    for (const [at, part] of target.parts.entries()) assign(part, items[at] ?? null, scope);
  } else scope.variables.set(dottedName(target), value);
}

async function runLoop(loop: Loop, scope: Scope, output: Output): Promise<void> {
  if (loop.isRecursive) refuse('a recursive loop');
  const turnFor = (item: Value) => {
    const turn = scopeFor(loop.body, scope);
    assign(loop.target, item, turn);
    return turn;
  };
  const iterated = await evaluate(loop.value, scope);
  const dict = iterated instanceof Thing ? iterated.traits.viewOf : iterated;
  const sizeNow = () => (dict instanceof Dict ? dict.size : null);
  const [source, size] = [itemsOf(iterated), sizeNow()];
  // The test of an item runs only when the loop gets to it or looks ahead, so it sees what the body changed.
  const items = loop.test ? [] : source;
  let tested = 0;
  const findItems = async (count: number) => {
    while (loop.test && tested < source.length && items.length < count) {
      const item = source[tested++] ?? null;
      if (isTrue(await evaluate(loop.test, turnFor(item)))) items.push(item);
    }
  };
  let hasFinishedOne = false;
  let previous: Value | undefined;
  for (let at = 0; ; at++) {
    if (sizeNow() !== size) fail('dictionary changed size during iteration');
    await findItems(at + 1);
    if (at >= items.length) break;
    await scope.around.rendering.step();
    const turn = turnFor(items[at] ?? null);
    const members = (): Record<string, Value> => ({
      index: BigInt(at + 1),
      index0: BigInt(at),
      revindex: BigInt(items.length - at),
      revindex0: BigInt(items.length - at - 1),
      first: at === 0,
      last: at === items.length - 1,
      length: BigInt(items.length),
      depth: 1n,
      depth0: 0n,
      previtem: orElse(items[at - 1], new Undefined('previtem', false, 'there is no previous item')),
      nextitem: orElse(items[at + 1], new Undefined('nextitem', false, 'there is no next item')),
      cycle: (given) => given[at % given.length] ?? null,
      changed: (given) => {
        const before = previous;
        previous = given;
        return before === undefined || !equal(before, given);
      },
    });
    const prepare = (name: string) => findItems(at + 1 + (own(LOOKS_AHEAD, name) ?? 0));
    turn.variables.set('loop', new Thing('loop', { prepare, lookUp: (name) => own(members(), name) }));
    const jump = await run(loop.body, turn, output);
    if (jump === 'break') break;
    hasFinishedOne ||= !jump;
  }
  if (!hasFinishedOne) await run(loop.otherwise, scopeFor(loop.otherwise, scope), output);
}

async function runOne(statement: Statement, scope: Scope, output: Output): Promise<Jump> {
  const write = (value: Value, expression: Expression = { type: 'constant', value: '' }) => {
    output.written?.push({ value, expression });
    output.text += str(value);
    checkLength(output.text.length, true);
  };
  switch (statement.type) {
    case 'output':
      return void write(await evaluate(statement.value, scope), statement.value);
    case 'do':
      return void (await evaluate(statement.value, scope));
    case 'set':
      return void assign(statement.target, await evaluate(statement.value, scope), scope);
    case 'if':
      for (const { test, line, body } of statement.branches) {
        scope.arriveAt(line);
        if (!test || isTrue(await evaluate(test, scope))) return run(body, scope, output);
      }
      return;
    case 'for':
      return void (await runLoop(statement, scope, output));
    case 'with': {
      const inner = scopeFor(statement.body, scope);
      for (const { target, value } of statement.assigned) assign(target, await evaluate(value, scope), inner);
      return run(statement.body, inner, output);
    }
    case 'capture': {
      const captured = { text: '' };
      const jump = await run(statement.body, scopeFor(statement.body, scope), captured);
      if (jump) return jump;
      let value: Value = captured.text;
      for (const filter of statement.filters) {
        const [given, named] = await argumentsOf(filter, scope);
        value = await filterNamed(filter.name)([value, ...given], named);
      }
      return void (statement.target ? assign(statement.target, value, scope) : write(value));
    }
    // dbt renames every macro, so one that is defined in a model cannot be called by its name.
    case 'macro':
      return void scope.variables.set(`dbt_macro__${statement.name}`, routineOf(statement, scope));
    case 'call-block':
      return void write(await callOf(statement.call, scope, routineOf(statement, scope)));
    case 'other':
      return refuse(`the tag {% ${statement.word} %}`);
    default:
      return statement.type;
  }
}

async function run(statements: Statement[], scope: Scope, output: Output): Promise<Jump> {
  for (const statement of statements) {
    scope.arriveAt(statement.line);
    const jump = await runOne(statement, scope, output);
    if (jump) return jump;
  }
}

const namesUsed = new WeakMap<Routine, Set<string>>();

function routineOf(routine: Routine, outer: Scope): Callable {
  const { name, parameters, body } = routine;
  return async (given, named) => {
    const scope = scopeFor(body, outer);
    if (!namesUsed.has(routine)) {
      const { place } = scope.around.rendering;
      checkFilters(body, scope);
      namesUsed.set(routine, new Set(namesIn(body)));
      scope.around.rendering.place = place;
    }
    const uses = (special: string) => namesUsed.get(routine)?.has(special) && !parameters.has(special);
    const rest = new Map(named);
    const take = (key: string) => {
      const value = rest.get(key);
      rest.delete(key);
      return value;
    };
    const values = [...parameters.keys()].map((key, at) => (at < given.length ? given[at] : take(key)));
    if (uses('caller'))
      scope.variables.set(
        'caller',
        orElse(take('caller'), new Undefined('caller', false, 'No caller defined')),
      );
    if (uses('kwargs')) scope.variables.set('kwargs', new Dict(rest));
    else for (const key of rest.keys()) fail(`macro 'dbt_macro__${name}' takes no keyword argument '${key}'`);
    if (uses('varargs')) scope.variables.set('varargs', tuple(given.slice(parameters.size)));
    else if (given.length > parameters.size)
      fail(`macro 'dbt_macro__${name}' takes not more than ${parameters.size} argument(s)`);
    for (const [at, key] of [...parameters.keys()].entries())
      scope.variables.set(
        key,
        orElse(values[at], new Undefined(key, false, `parameter '${key}' was not provided`)),
      );
    for (const [at, [key, preset]] of [...parameters].entries())
      if (preset && values[at] === undefined) scope.variables.set(key, await evaluate(preset, scope));
    const output = { text: '' };
    await run(body, scope, output);
    return output.text;
  };
}

/** A macro as dbt calls it: it gives what it returns, or else what it writes. */
export const macroOf =
  (routine: Routine, around: Surroundings): Callable =>
  async (given, named) => {
    try {
      if (++around.rendering.depth > DEEPEST_MACRO)
        refuse(`macros that call each other more than ${DEEPEST_MACRO} deep`);
      return await routineOf(routine, new Scope(around))(given, named);
    } catch (error) {
      if (error instanceof Returned) return error.value;
      if (error instanceof JinjaError) error.place ??= around.rendering.place;
      throw error;
    } finally {
      around.rendering.depth--;
    }
  };

export function statementsOf(
  code: string,
  path: string,
  linesBefore: number,
  isMacroFile = false,
): Statement[] {
  const { statements, firstMistake } = readTemplate(code, linesBefore, isMacroFile);
  if (firstMistake) throw new JinjaError(firstMistake.message, { path, line: firstMistake.line });
  return statements;
}

export async function render(
  code: string,
  around: Surroundings,
  linesBefore = 0,
  written?: Written[],
): Promise<string> {
  // dbt hands back text without Jinja as it is, line ends and all.
  if (!/\{[{%#]|[#}%]\}/.test(code)) return code;
  const [scope, output] = [new Scope(around), { text: '', written }];
  try {
    const statements = statementsOf(code, around.path, linesBefore);
    checkFilters(statements, scope);
    await run(statements, scopeFor(statements, scope), output);
    return output.text;
  } catch (error) {
    if (error instanceof RangeError)
      refuse('something that is infinite, is nested too deeply or holds itself');
    if (error instanceof JinjaError) error.place ??= around.rendering.place;
    throw error;
  }
}
