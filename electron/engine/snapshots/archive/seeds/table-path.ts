/** Whether SQL that spells `tail` can mean the relation at `path`. */
export const endsWith = (path: string[], tail: string[]) =>
  tail.every((part, index) => part.toLowerCase() === path.at(index - tail.length)?.toLowerCase());
