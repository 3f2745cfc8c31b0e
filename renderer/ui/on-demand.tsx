import { type ComponentType, useEffect } from 'react';
import { createStore, useStore } from './store.ts';

/** Time for the first screen to appear, which the other screens' code must not compete with. */
const HEAD_START_MS = 1000;
/** Between two loads, for whatever the user is doing. */
const PAUSE_MS = 50;

const unloaded: (() => Promise<void>)[] = [];

async function loadAll(): Promise<void> {
  // Loading one may list more.
  for (const load of unloaded) {
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    await load();
  }
}
setTimeout(loadAll, HEAD_START_MS);

export const loadAfterStart = (load: () => Promise<void>): void => void unloaded.push(load);

/** A component whose code loads after the start. React's `lazy` would hold it back for 300 ms once it had to wait. */
export function onDemand<Props extends object>(
  importing: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  const loaded = createStore<{ View?: ComponentType<Props>; error?: unknown }>({});
  let loading: Promise<void> | undefined;
  function load() {
    loading ??= importing().then(
      (module) => loaded.set({ View: module.default }),
      (error) => loaded.set({ error }),
    );
    return loading;
  }
  loadAfterStart(load);
  // biome-ignore lint/correctness/noComponentHookFactories: called once for each component, at the top of a module
  return function OnDemand(props) {
    const { View, error } = useStore(loaded);
    useEffect(() => void load(), []);
    if (error) throw error;
    return View ? <View {...props} /> : <div className="fill" />;
  };
}
