// Which of the two hosts this machine can run the end-to-end tests in.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { findElectron, hasDisplay } from '../electron/cli/find-electron.js';
import { root } from './bundles.js';

/** @param {string} name */
export const onPath = (name) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export function findBrowser() {
  const { PROGRAMFILES = '', 'PROGRAMFILES(X86)': programFiles32 = '', RUNBACK_BROWSER } = process.env;
  const named = [
    'chromium',
    'chromium-browser',
    'google-chrome',
    'google-chrome-stable',
    'microsoft-edge',
  ].map(onPath);
  const installed = [
    ...['Chromium', 'Google Chrome', 'Microsoft Edge'].map(
      (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
    ),
    ...[PROGRAMFILES, programFiles32].flatMap((folder) => [
      join(folder, 'Google/Chrome/Application/chrome.exe'),
      join(folder, 'Microsoft/Edge/Application/msedge.exe'),
    ]),
  ];
  return [RUNBACK_BROWSER, ...named, ...installed].find((path) => path && existsSync(path));
}

/** Each host's name, and how to get it if it is lacking. */
export function checkHosts() {
  let desktop;
  if (!hasDisplay() && !onPath('xvfb-run'))
    desktop = 'There is no display; install Xvfb (`apt-get install xvfb`).';
  else if (!findElectron(root))
    desktop =
      'Electron could not be downloaded; run `npx install-electron` with a network, or set ELECTRON_OVERRIDE_DIST_PATH to an unpacked release.';
  const web = findBrowser()
    ? undefined
    : 'Install Chromium, Chrome or Edge, or set RUNBACK_BROWSER to its program.';
  return [
    { name: 'desktop', remedy: desktop },
    { name: 'web', remedy: web },
  ];
}
