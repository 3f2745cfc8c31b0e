import { groupBy } from '../../../../shared/group-by.ts';
import { readTemplate } from '../../jinja/template.ts';
import { allIn, dottedName } from '../../jinja/tree.ts';
import { BUILT_IN_MACROS } from './context/model-context.ts';
import { adapterChain, internalPackages } from './macros.ts';

interface Written {
  name: string;
  package: string;
  code: string;
}

const prefixesOf = (adapter: string) => [...adapterChain(adapter), 'default'];

/** The macros that some Jinja names, and those that they name in turn. Nothing is run. */
export function neededMacros<Macro extends Written>(
  codes: string[],
  all: Macro[],
  packages: string[],
  adapter: string,
): Macro[] {
  const internal = internalPackages(adapter);
  const isDoneByTheLab = (macro: Macro) =>
    internal.includes(macro.package) && BUILT_IN_MACROS.some((name) => name === macro.name);
  const byName = groupBy(
    all.filter((macro) => !isDoneByTheLab(macro)),
    ({ name }) => name,
  );
  const named = (name: string, among: string[]) =>
    (byName.get(name) ?? []).filter((macro) =>
      among.includes(internal.includes(macro.package) ? 'dbt' : macro.package),
    );
  const prefixes = prefixesOf(adapter);

  const namedIn = (code: string) =>
    allIn(readTemplate(code).statements).flatMap((node) => {
      if (node.type === 'name') return named(node.name, [...packages, 'dbt']);
      if (node.type === 'member' && node.of.type === 'name') return named(node.name, [node.of.name]);
      if (node.type !== 'call' || dottedName(node.callee) !== 'adapter.dispatch') return [];
      const [first, namespace = node.named.get('macro_namespace')] = node.positional;
      const places = [...packages, namespace?.type === 'constant' ? String(namespace.value) : 'dbt'];
      if (first?.type !== 'constant') return [];
      return places.flatMap((place) =>
        prefixes.flatMap((prefix) => named(`${prefix}__${first.value}`, [place])).slice(0, 1),
      );
    });

  const needed = new Set(codes.flatMap(namedIn));
  for (const { code } of needed) for (const macro of namedIn(code)) needed.add(macro);
  return [...needed];
}

/** Other packages that have their own form of a dispatched macro, as `spark_utils` has for `dbt_utils`. */
export function rivalPackages(needed: Written[], all: Written[], adapter: string, root: string): string[] {
  const dispatchedAs = ({ name }: Written) =>
    prefixesOf(adapter).flatMap((prefix) =>
      name.startsWith(`${prefix}__`) ? name.slice(prefix.length + 2) : [],
    )[0];
  const dispatched = new Set(needed.flatMap((macro) => dispatchedAs(macro) ?? []));
  const searched = new Set([root, ...internalPackages(adapter)]);
  const rivals = all.filter(
    (macro) =>
      !searched.has(macro.package) &&
      dispatched.has(dispatchedAs(macro) ?? '') &&
      !needed.some((own) => own.package === macro.package),
  );
  return [...new Set(rivals.map((macro) => macro.package))].sort();
}
