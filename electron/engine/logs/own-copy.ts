/** For text that outlives its record: a slice would keep a long stretch of the log alive. */
export const ownCopy = <Text extends string | null | undefined>(text: Text): Text =>
  (text && Buffer.from(text).toString()) as Text;
