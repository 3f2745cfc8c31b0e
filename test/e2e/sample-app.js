// For tests that leave the library as it is. They share one running app, which saves most of a test's time.

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { App, test as base, expect } from './app.js';

export { expect };

/** Its `app` shows the sample's newest run, on a page that has just been loaded. */
export const test = base.extend({
  kept: [
    async ({ sharedBrowser }, use, { project }) => {
      const app = new App(project.name, sharedBrowser);
      await app.start();
      await app.openSample();
      await use({ app, address: app.page.url(), home: app.folder });
      await app.remove();
    },
    { scope: 'worker' },
  ],

  async app({ kept: { app, address, home } }, use) {
    app.folder = mkdtempSync(join(home, 'test-'));
    await app.page.evaluate((start) => history.replaceState(null, '', start), address);
    await app.page.reload();
    await app.page.getByRole('navigation', { name: 'Views of this run' }).waitFor();
    await use(app);
    expect(app.faults.splice(0)).toEqual([]);
  },
});
