import { CUES, MAY_HOLD_SECRET } from './patterns.ts';

/** Five bits of each of three characters, which also makes letter case irrelevant. */
const rolled = (trigram: number, character: number) => ((trigram << 5) | (character & 0x1f)) & 0x7fff;

const IS_CUE = new Uint8Array(0x8000);
for (const cue of CUES) IS_CUE[Buffer.from(cue).reduce(rolled, 0)] = 1;

/** How far a match of `MAY_HOLD_SECRET`, with what it looks behind at, can reach from its cue. */
const REACH = 16;
const piece = Buffer.alloc(2 ** 16);

/** As `MAY_HOLD_SECRET.test`, in a third of the time: all text is scanned, and the pattern is tried only at its cues. */
export function hasSecretCue(text: string): boolean {
  let trigram = 0;
  for (let start = 0; start < text.length; start += piece.length) {
    const length = piece.write(start === 0 ? text : text.slice(start), 'latin1');
    for (let at = 0; at < length; at++) {
      trigram = rolled(trigram, piece[at] as number);
      if (IS_CUE[trigram] === 0) continue;
      if (MAY_HOLD_SECRET.test(text.slice(Math.max(0, start + at - REACH), start + at + REACH))) return true;
    }
  }
  return false;
}
