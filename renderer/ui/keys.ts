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
