import type { QueryClient, QueryKey } from '@tanstack/react-query';

/** Has the page's answers fetched again when the library changes. */
export class Refresher {
  readonly #client: QueryClient;
  readonly #followers: QueryKey[];
  #imports = 0;
  #isBehind = false;

  /** `followers` name the answers that keep up with an import. */
  constructor(client: QueryClient, followers: QueryKey[]) {
    this.#client = client;
    this.#followers = followers;
  }

  refreshAll(): void {
    this.#isBehind = false;
    this.#client.invalidateQueries();
  }

  /** A long import changes the index every few seconds, and asking everything again each time would slow every click. */
  indexChanged(): void {
    if (this.#imports === 0) return void this.refreshAll();
    this.#isBehind = true;
    for (const queryKey of this.#followers) this.#client.invalidateQueries({ queryKey });
  }

  async duringImport<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#imports++;
    try {
      return await work();
    } finally {
      this.#imports--;
      if (this.#isBehind) this.refreshAll();
    }
  }
}
