import { setImmediate } from 'node:timers/promises';
import { fail, type Place, refuse } from './errors.ts';
import { filterNamed } from './filters.ts';
import { itemOf, memberOf } from './members.ts';
import { calculate, compare, sliced } from './operators.ts';
import { testNamed } from './tests.ts';
import type { Arguments, Call, Expression } from './tree.ts';
import {
  asText,
  checkLength,
  Dict,
  isNumber,
  isTrue,
  itemsOf,
  type Named,
  orElse,
  Thing,
  tuple,
  typeOf,
  Undefined,
  type Value,
  wrongType,
} from './values.ts';

const MOST_STEPS = 2_000_000;
const STEPS_BETWEEN_PAUSES = 2000;

/** What all the templates of one rendering share. */
export class Rendering {
  /** The statement or call at work. */
  place: Place = { path: '', line: 1 };
  /** How many macros are at work. */
  depth = 0;
  #steps = 0;

  /** Now and then gives a pause to wait for, in which the watch on the process's memory can run. */
  step(): Promise<void> | undefined {
    if (++this.#steps > MOST_STEPS)
      refuse(`more than ${MOST_STEPS.toLocaleString('en-US')} steps for one model`);
    return this.#steps % STEPS_BETWEEN_PAUSES === 0 ? setImmediate() : undefined;
  }
}

export interface Surroundings {
  rendering: Rendering;
  path: string;
  isLenient: boolean;
  lookUp(name: string): Value | undefined;
}

export class Scope {
  readonly variables: Named = new Map();

  constructor(
    readonly around: Surroundings,
    private readonly outer?: Scope,
    private readonly mentioned?: Map<string, unknown>,
  ) {}

  mentions(name: string): boolean {
    return Boolean(this.variables.has(name) || this.mentioned?.has(name) || this.outer?.mentions(name));
  }

  get(name: string): Value {
    const value = this.variables.get(name);
    if (value !== undefined) return value;
    return this.outer
      ? this.outer.get(name)
      : orElse(this.around.lookUp(name), new Undefined(name, this.around.isLenient));
  }

  arriveAt(line: number): void {
    this.around.rendering.place = { path: this.around.path, line };
  }
}

async function evaluateAll(expressions: Expression[], scope: Scope): Promise<Value[]> {
  const values = [];
  for (const expression of expressions) values.push(await evaluate(expression, scope));
  return values;
}

export async function argumentsOf(written: Arguments, scope: Scope): Promise<[Value[], Named]> {
  const given = await evaluateAll(written.positional, scope);
  const spread = written.spread ? itemsOf(await evaluate(written.spread, scope)) : [];
  const named: Named = new Map();
  for (const [name, expression] of written.named) named.set(name, await evaluate(expression, scope));
  if (written.spreadNamed) {
    const more = await evaluate(written.spreadNamed, scope);
    for (const [key, value] of more instanceof Dict
      ? more.pairs()
      : wrongType('argument after ** must be a mapping', more)) {
      if (named.has(asText(key))) fail(`got multiple values for keyword argument '${key}'`);
      named.set(asText(key), value);
    }
  }
  return [[...given, ...spread], named];
}

export async function callOf(call: Call, scope: Scope, caller?: Value): Promise<Value> {
  const callee = await evaluate(call.callee, scope);
  const [given, named] = await argumentsOf(call, scope);
  if (caller) named.set('caller', caller);
  scope.arriveAt(call.line);
  const value = await callValue(callee, given, named);
  scope.arriveAt(call.line);
  return value;
}

export function callValue(callee: Value, given: Value[], named: Map<string, Value>): Value | Promise<Value> {
  if (callee instanceof Undefined) return callee.isLenient ? callee : callee.fail();
  const run = callee instanceof Thing ? callee.traits.call : callee;
  return typeof run === 'function' ? run(given, named) : fail(`'${typeOf(callee)}' object is not callable`);
}

function signed(operator: string, value: Value): Value {
  if (operator === 'not') return !isTrue(value);
  if (value instanceof Undefined) value.fail();
  if (!isNumber(value)) wrongType(`bad operand type for unary ${operator}: '${typeOf(value)}'`, value);
  return calculate('*', value, operator === '-' ? -1n : 1n);
}

async function compute(node: Expression, scope: Scope): Promise<Value> {
  const { isLenient } = scope.around;
  switch (node.type) {
    case 'constant':
      return node.value;
    case 'name':
      return scope.get(node.name);
    case 'member': {
      const of = await evaluate(node.of, scope);
      if (of instanceof Thing) await of.traits.prepare?.(node.name);
      return memberOf(of, node.name, isLenient);
    }
    case 'item': {
      const [of, key] = [await evaluate(node.of, scope), await evaluate(node.key, scope)];
      if (of instanceof Thing && typeof key === 'string') await of.traits.prepare?.(key);
      return itemOf(of, key, isLenient);
    }
    case 'slice':
      return sliced(await evaluate(node.of, scope), await evaluateAll(node.parts, scope));
    case 'call':
      return callOf(node, scope);
    case 'filter':
    case 'test': {
      const value = await evaluate(node.of, scope);
      const [given, named] = await argumentsOf(node, scope);
      const result = await (node.type === 'test' ? testNamed : filterNamed)(node.name)(
        [value, ...given],
        named,
      );
      return isLenient && result instanceof Undefined && result !== value
        ? new Undefined(result.name, true, result.message)
        : result;
    }
    case 'unary':
      return signed(node.operator, await evaluate(node.of, scope));
    case 'binary': {
      const left = await evaluate(node.left, scope);
      if (node.operator !== 'and' && node.operator !== 'or')
        return calculate(node.operator, left, await evaluate(node.right, scope));
      return isTrue(left) === (node.operator === 'or') ? left : evaluate(node.right, scope);
    }
    case 'compare': {
      let left = await evaluate(node.left, scope);
      for (const link of node.links) {
        const right = await evaluate(link.right, scope);
        if (!compare(link.operator, left, right)) return false;
        left = right;
      }
      return true;
    }
    case 'choice':
      if (isTrue(await evaluate(node.test, scope))) return evaluate(node.yes, scope);
      return node.no
        ? evaluate(node.no, scope)
        : new Undefined(
            '',
            false,
            'the inline if-expression evaluated to false and no else section was defined.',
          );
    default: {
      const parts = await evaluateAll(node.parts, scope);
      if (node.type !== 'dict') return node.type === 'tuple' ? tuple(parts) : parts;
      return new Dict(parts.flatMap((key, at) => (at % 2 ? [] : [[key, parts[at + 1] ?? null] as const])));
    }
  }
}

export async function evaluate(node: Expression, scope: Scope): Promise<Value> {
  // Waiting also empties the stack, however long a chain of operators is.
  await scope.around.rendering.step();
  const value = await compute(node, scope);
  if (typeof value === 'string' || Array.isArray(value)) checkLength(value.length, typeof value === 'string');
  return value;
}
