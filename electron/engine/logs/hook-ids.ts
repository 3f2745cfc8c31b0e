/**
 * From 1.9 dbt's lines number a stage's hooks across all packages, while unique ids start at 0 in each.
 * A package's hooks run one after another, so its first line tells the difference.
 */
export class HookIds {
  readonly #firstNumbers = new Map<string, number>();

  /** `label` is the id with the line's number in it. */
  of(label: string): string {
    const stem = label.replace(/\d+$/, '');
    const number = Number(label.slice(stem.length));
    // A log may start in the midst of a package's hooks.
    const first = this.#firstNumbers.get(stem) ?? (this.#firstNumbers.size === 0 ? 0 : number);
    this.#firstNumbers.set(stem, first);
    return `${stem}${number - first}`;
  }
}
