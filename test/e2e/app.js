import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { runback } from '../support/cli.js';
import { dropOn, launchBrowser, startDesktop, startPackaged, startWeb } from './hosts.js';

export { expect };

const STARTS = { desktop: startDesktop, web: startWeb, packaged: startPackaged };

/** Runback as a user has it, in the host that the test's project names. */
export class App {
  /** Uncaught errors in the page, which fail the test. */
  faults = [];

  #home = mkdtempSync(join(tmpdir(), 'runback-e2e-'));
  /** For the test's own files. */
  folder = this.#home;
  library = join(this.#home, 'library');

  constructor(hostName, browser) {
    this.browser = browser;
    this.hostName = hostName;
  }

  get page() {
    return this.host.page;
  }

  /** Starts it, or starts it again on the same library, with these paths on the command line. */
  async start(...args) {
    await this.stop();
    const library = args.includes('--temporary') ? [] : [`--library=${this.library}`];
    this.host = await STARTS[this.hostName]([...library, ...args], this.#home, { browser: this.browser });
    this.page.on('pageerror', (error) => this.faults.push(error.message));
    await this.page.getByRole('navigation', { name: 'Screens' }).waitFor();
    return this.page;
  }

  async stop() {
    await this.host?.close();
    this.host = undefined;
  }

  async remove() {
    await this.stop();
    rmSync(this.#home, { recursive: true, force: true });
  }

  drop(...files) {
    return dropOn(this.page, files);
  }

  /** Answers the Open dialog that `open` brings up. */
  pick(paths, open) {
    return this.host.pick(paths, open);
  }

  /** Puts at `path` the file that `start` saves. */
  save(path, start) {
    return this.host.save(path, start);
  }

  /** Runs a command on the app's library, and expects it to succeed. */
  async command(...args) {
    const { status, stderr } = await runback([`--library=${this.library}`, ...args]);
    expect(status, stderr).toBe(0);
  }

  async openSample() {
    await this.page.getByRole('button', { name: 'Open the sample archive' }).click();
    await this.page.getByRole('navigation', { name: 'Views of this run' }).waitFor();
  }

  screen(name) {
    return this.page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name }).click();
  }

  tab(name) {
    return this.page
      .getByRole('navigation', { name: 'Views of this run' })
      .getByRole('link', { name })
      .click();
  }

  rows(list) {
    return this.page.getByRole('listbox', { name: list, exact: true }).getByRole('option');
  }
}

export const test = base.extend({
  sharedBrowser: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use, { project }) => {
      const browser = project.name === 'web' ? await launchBrowser() : undefined;
      await use(browser);
      await browser?.close();
    },
    { scope: 'worker' },
  ],

  async app({ sharedBrowser }, use, { project }) {
    const app = new App(project.name, sharedBrowser);
    await use(app);
    await app.remove();
    expect(app.faults).toEqual([]);
  },
});
