import { useEffect, useRef } from 'react';
import type { Draft } from './use-draft.ts';

/** [ and ] step through the frames; the system's keys undo and redo, unless text is being typed. */
export function useShortcuts(draft: Draft): void {
  const latest = useRef(draft);
  latest.current = draft;
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const { undo, redo, goTo, frame } = latest.current;
      const target = event.target as Element;
      if (event.defaultPrevented || target.closest('dialog')) return;
      const isInText = target.matches(
        'input:not([type=checkbox], [type=range]), textarea, [contenteditable]',
      );
      const key = event.key.toLowerCase();
      // AltGr, which many layouts need for brackets, reports Ctrl and Alt together.
      if ((event.ctrlKey || event.metaKey) && !event.altKey) {
        if ((isInText && !target.matches('[data-typing=false]')) || (key !== 'z' && key !== 'y')) return;
        (key === 'y' || event.shiftKey ? redo : undo)();
      } else if (!isInText && (key === '[' || key === ']')) goTo(frame + (key === '[' ? -1 : 1));
      else return;
      event.preventDefault();
    }
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}
