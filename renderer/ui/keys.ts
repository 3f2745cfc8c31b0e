type Pressed = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'preventDefault'>;

/** A key handler from actions by key. Chords are left to the system, but for AltGr, which reports Ctrl and Alt. */
export const onKeys =
  (actions: Record<string, () => unknown>) =>
  (event: Pressed): void => {
    const action = actions[event.key];
    if (!action || event.metaKey || event.ctrlKey !== event.altKey) return;
    event.preventDefault();
    action();
  };

/** Offers `act` the keys that no field, dialog or other handler wants. Gives the function that stops it. */
export function listenForKeys(act: (event: Pressed) => void): () => void {
  function onKeyDown(event: KeyboardEvent) {
    const owners = `dialog, input, textarea, select, [contenteditable=true]${event.key === ' ' ? ', button, summary' : ''}`;
    if (!event.defaultPrevented && !(event.target as Element).closest(owners)) act(event);
  }
  window.addEventListener('keydown', onKeyDown);
  return () => window.removeEventListener('keydown', onKeyDown);
}
