/** A pointer that only passes over something asks for nothing. */
const RESTING_MS = 30;

let waiting: ReturnType<typeof setTimeout> | undefined;

/** Handlers that ask for what a link leads to while the pointer rests on it. */
export const whenResting = (ask: () => unknown) => ({
  onPointerEnter() {
    waiting = setTimeout(ask, RESTING_MS);
  },
  onPointerLeave: () => clearTimeout(waiting),
});
