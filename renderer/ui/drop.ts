import { useEffect, useRef } from 'react';
import type { GivenFiles } from '../engine/files.ts';

/** Answers true if it took the files. */
export type DropHandler = (files: GivenFiles) => boolean | Promise<boolean>;

const handlers: { current: DropHandler }[] = [];
const fallbacks: { current: DropHandler }[] = [];

/**
 * Files can be dropped anywhere. While it is mounted, a component gets the first offer of them;
 * a `fallback` is asked after all screens. What no one takes is imported as an archive.
 */
export function useDrop(handler: DropHandler, { fallback = false } = {}): void {
  const latest = useRef(handler);
  latest.current = handler;
  useEffect(() => {
    const list = fallback ? fallbacks : handlers;
    list.push(latest);
    return () => void list.splice(list.indexOf(latest), 1);
  }, [fallback]);
}

export async function offerDrop(files: GivenFiles): Promise<boolean> {
  for (const handler of [...handlers, ...fallbacks]) if (await handler.current(files)) return true;
  return false;
}
