import { fail, JinjaError, Unsupported } from '../../jinja/errors.ts';
import { statementsOf } from '../../jinja/render.ts';
import { allIn, dottedName, type Routine } from '../../jinja/tree.ts';
import type { CodeFile, Project } from './project.ts';

export interface Macro {
  id: string;
  name: string;
  file: CodeFile;
  routine: Routine;
}

/** Adapters that fall back on another's macros before the defaults. */
const PARENTS: Record<string, string[]> = {
  redshift: ['postgres'],
  databricks: ['spark'],
  sqlserver: ['fabric'],
};

export const adapterChain = (adapter: string): string[] => [
  adapter,
  ...(Object.hasOwn(PARENTS, adapter) ? (PARENTS[adapter] ?? []) : []),
];

/** dbt's own packages. They are in the lab only when a model that came from an archive needs them. */
export const internalPackages = (adapter: string): string[] => [
  ...adapterChain(adapter).map((name) => `dbt_${name}`),
  'dbt',
];

/** A project's macros, and dbt's rules for finding one. */
export class Macros {
  readonly all = new Map<string, Macro>();
  readonly internal: string[];
  readonly packages: Set<string>;
  /** The file that defines a materialization, if one does. */
  materializationIn: string | undefined;

  constructor(private readonly project: Project) {
    this.internal = internalPackages(project.target.type);
    this.packages = new Set([project.name, ...project.macroFiles.map((file) => file.package)]);
    for (const file of project.macroFiles) {
      for (const routine of statementsOf(file.code, file.path, file.linesBefore, true)) {
        if (routine.type === 'other' && routine.word === 'materialization')
          this.materializationIn = file.path;
        if (allIn(routine).some(({ type }) => type === 'macro'))
          throw new Unsupported('a macro that is defined inside another tag', {
            path: file.path,
            line: routine.line,
          });
        if (routine.type !== 'macro') continue;
        const name = routine.word === 'test' ? `test_${routine.name}` : routine.name;
        const id = `macro.${file.package}.${name}`;
        if (this.all.has(id))
          throw new JinjaError(`dbt found two macros named "${name}" in the project "${file.package}".`, {
            path: file.path,
            line: routine.line,
          });
        this.all.set(id, { id, name, file, routine });
      }
    }
  }

  /** From the first of the packages that has it. */
  find(name: string, ...packages: string[]): Macro | undefined {
    const searched = packages.flatMap((one) => (one === 'dbt' ? this.internal : [one]));
    return searched.map((one) => this.all.get(`macro.${one}.${name}`)).find(Boolean);
  }

  /** The names that `adapter.dispatch` tries in turn, each with the packages in which it looks. */
  dispatchOrder(name: string, namespace: string | null, fromPackage: string): [string, string[]][] {
    const root = this.project.name;
    const isKnown = namespace !== null && (namespace === 'dbt' || this.packages.has(namespace));
    const places = isKnown ? [[root], [namespace]] : [[fromPackage, root, 'dbt']];
    const prefixes = [...adapterChain(this.project.target.type), 'default'];
    return places.flatMap((packages) =>
      prefixes.map((prefix): [string, string[]] => [`${prefix}__${name}`, packages]),
    );
  }

  /** The macros that dbt sees a macro call by reading it. */
  calledBy({ routine, file }: Macro): string[] {
    const anywhere = (name: string, first: string) =>
      this.find(name, first, this.project.name, ...this.packages);
    return allIn(routine).flatMap((node) => {
      if (node.type !== 'call') return [];
      const [name = '', inPackage = file.package, deeper] = dottedName(node.callee).split('.').reverse();
      if (inPackage !== 'adapter') return (!deeper && anywhere(name, inPackage)?.id) || [];
      const [first, second = node.named.get('macro_namespace')] = node.positional;
      if (name !== 'dispatch' || first?.type !== 'constant') return [];
      const order = this.dispatchOrder(
        String(first.value),
        second?.type === 'constant' ? String(second.value) : null,
        file.package,
      );
      return order
        .flatMap(([candidate, packages]) => this.find(candidate, ...packages)?.id ?? [])
        .slice(0, 1);
    });
  }
}

export const noMacroFound = (name: string, namespace: string | null): never =>
  fail(`In dispatch: No macro named '${name}' found within namespace: '${namespace ?? 'None'}'`);
