// A node is named by its unique id or, where a log gives none, by a label such as `model analytics.orders`.
// Tests that have only a label, and the same one, are numbered: `test positive #2`.

/** Ends the id under which dbt builds the view that points at a model's latest version. */
export const POINTER = '__latest_version_pointer';

export const isUniqueId = (name: string): boolean => /^[a-z_]+\.[^\s.]+\./.test(name);

/** `orders` from `model.shop.orders`, `test.shop.orders.1a2b3c4d5e` or `model analytics.orders`. */
export function bareName(name: string): string {
  if (!isUniqueId(name))
    return (
      name
        .slice(name.indexOf(' ') + 1)
        .replace(/ #\d+$/, '')
        .split(/\.|::/)
        .at(-1) ?? name
    );
  const parts = name.split('.');
  return (parts[0] === 'source' || parts[0] === 'unit_test' ? parts.at(-1) : parts[2]) ?? name;
}

/** As `bareName`, and with the version that tells `orders.v1` from `orders.v2`. */
export function shownName(name: string): string {
  return isUniqueId(name) && name.startsWith('model.') ? name.split('.').slice(2).join('.') : bareName(name);
}

/** An on-run-start or on-run-end hook. */
export const isHook = (name: string): boolean => typeOf(name) === 'operation';

/** The resource type, such as `model`. */
export const typeOf = (name: string): string => /^[a-z_]*/.exec(name)?.[0] ?? '';
