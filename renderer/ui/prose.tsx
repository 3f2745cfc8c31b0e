/** Text in which backticks mark code. */
export function Prose({ text }: { text: string }) {
  // biome-ignore lint/suspicious/noArrayIndexKey: the pieces have no identity but their place
  return text.split('`').map((piece, place) => (place % 2 ? <code key={place}>{piece}</code> : piece));
}
