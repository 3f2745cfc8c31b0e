import { Button } from '../../ui/controls.tsx';
import { Empty } from '../../ui/messages.tsx';
import { createStore, useStore } from '../../ui/store.ts';

/** One choice for Phases and the player. Until it is made, a phase lists debug lines and the moving log does not. */
export const showsDebug = createStore<boolean | null>(null);

export function DebugToggle({ isOn }: { isOn: boolean }) {
  return (
    <Button look="quiet" aria-pressed={isOn} onClick={() => showsDebug.set(!isOn)}>
      Debug lines
    </Button>
  );
}

export function NoEvents() {
  return (
    <Empty>
      {useStore(showsDebug) === false
        ? 'Nothing above the debug level.'
        : 'The log has nothing for this phase.'}
    </Empty>
  );
}
