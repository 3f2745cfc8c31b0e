import { useMemo } from 'react';
import type { SnapshotConfig } from '../../shared/snapshots/config.ts';
import type { ReplayInput, RowOrigin, Scenario, ScenarioFiles } from '../../shared/snapshots/scenario.ts';
import { createStore, type Store, useStore } from '../ui/store.ts';
import { onApproach, replayAhead } from './replay-ahead.ts';

/** An undo step also returns to the frame in which the edit was made. */
interface Revision {
  input: ReplayInput;
  frame: number;
}

interface DraftState extends Revision {
  original: ReplayInput;
  /** As it was last saved in the library. */
  saved?: Scenario;
  past: Revision[];
  future: Revision[];
  /** The config on the right when two stand side by side. */
  otherConfig?: SnapshotConfig;
}

interface EditOptions {
  /** Paths for file names that the edit brings in. */
  files?: ScenarioFiles;
  goTo?: number;
}

export type Change = (scenario: Scenario) => Scenario;

const UNDO_STEPS = 500;

/** Edits outlive the screen, so leaving and coming back loses nothing while the window is open. */
const drafts = new Map<string, Store<DraftState>>();

function draftOf(input: ReplayInput, frame: number): Store<DraftState> {
  const key = JSON.stringify(input);
  const draft =
    drafts.get(key) ?? createStore<DraftState>({ input, original: input, frame, past: [], future: [] });
  drafts.set(key, draft);
  return draft;
}

/** A scenario that was saved over opens as `stored` from now on, and later edits must be found under that. */
function moveDraft(draft: Store<DraftState>, stored: ReplayInput): void {
  for (const [key, other] of drafts) if (other === draft) drafts.delete(key);
  drafts.set(JSON.stringify(stored), draft);
}

export type Draft = ReturnType<typeof useDraft>;

export function useDraft(
  scenario: Scenario,
  files: ScenarioFiles | undefined,
  origin: RowOrigin | undefined,
  firstShown = 0,
) {
  const store = useMemo(
    () =>
      draftOf(
        { scenario: { ...scenario, origin: scenario.origin ?? origin }, files: files ?? {} },
        firstShown,
      ),
    [scenario, files, origin, firstShown],
  );
  const { input, original, saved, frame, past, future, otherConfig } = useStore(store);
  const update = (change: (state: DraftState) => Partial<DraftState> | undefined) =>
    store.set({ ...store.get(), ...change(store.get()) });
  const within = ({ frames }: Scenario, index: number) => Math.max(0, Math.min(frames.length - 1, index));

  const travel = (from: 'past' | 'future', to: 'past' | 'future') =>
    update((state) => {
      const revision = state[from].at(-1);
      const left = { input: state.input, frame: within(state.input.scenario, revision?.frame ?? 0) };
      return revision && { ...revision, [from]: state[from].slice(0, -1), [to]: [...state[to], left] };
    });

  function edit(change: Change, { files, goTo }: EditOptions = {}) {
    replayAhead([], frame);
    update((state) => {
      const edited = change(state.input.scenario);
      return {
        input: { scenario: edited, files: { ...state.input.files, ...files } },
        frame: within(edited, goTo ?? state.frame),
        past: [...state.past.slice(-UNDO_STEPS), { input: state.input, frame: state.frame }],
        future: [],
      };
    });
  }

  const anticipate = (changes: Change[], { goTo = frame }: EditOptions = {}) =>
    replayAhead(
      changes.map((change) => change(input.scenario)),
      goTo,
    );

  return {
    identity: store as object,
    input,
    scenario: input.scenario,
    frame,
    otherConfig,
    original,
    isEdited: input.scenario !== original.scenario,
    isSaved: input.scenario === saved,
    /** `stored` is what the library now holds in the place that this draft was opened from. */
    markSaved(stored?: ReplayInput) {
      if (stored) moveDraft(store, stored);
      update(() => ({ saved: input.scenario, original: stored ? input : original }));
    },
    canUndo: past.length > 0,
    canRedo: future.length > 0,
    undo: () => travel('past', 'future'),
    redo: () => travel('future', 'past'),
    goTo: (index: number) => update((state) => ({ frame: within(state.input.scenario, index) })),
    setOtherConfig: (config: SnapshotConfig) => update(() => ({ otherConfig: config })),
    edit,
    anticipate,
    /** A button's handlers for an edit. */
    button: (change: Change, options: EditOptions = {}) => ({
      onClick: () => edit(change, options),
      ...onApproach(() => anticipate([change], options)),
    }),
    /** A `CommitField`'s handlers for an edit. */
    field: (change: (scenario: Scenario, text: string) => Scenario) => ({
      onCommit: (text: string) => edit((edited) => change(edited, text)),
      onTyping: (text: string) => anticipate([(edited) => change(edited, text)]),
    }),
  };
}
