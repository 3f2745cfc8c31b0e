// Chromium takes milliseconds to set up each size and weight of a variable font, and sets all up again when another
// file of the font arrives. A hidden specimen has that done before a click has to wait for it.

import { loadAfterStart } from './on-demand.tsx';

/** The screens' symbols that the Latin files lack. */
const SYMBOLS = '→≠▲✕';

const inWeights = (font: string) => [400, 500, 600, 700].map((weight) => `${weight} ${font}`);

/** Each group takes about a frame. */
const GROUPS = [
  ...['body', 'small', 'code'].map((size) => inWeights(`var(--size-${size}) var(--font)`)),
  inWeights('var(--size-code) var(--font-mono)'),
  ['italic var(--size-code)', 'var(--size-small)', '10.5px'].map((size) => `${size} var(--font-mono)`),
];

function addSpecimen(font: string): void {
  const specimen = Object.assign(document.createElement('span'), { className: 'font-specimen' });
  specimen.style.font = font;
  specimen.dataset.text = `Aa1 ${SYMBOLS}`;
  document.body.append(specimen);
}

export function warmFonts(): void {
  for (const fonts of GROUPS) loadAfterStart(async () => fonts.forEach(addSpecimen));
}
