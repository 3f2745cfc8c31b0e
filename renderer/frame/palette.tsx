import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { typeWord } from '../../shared/resource-types.ts';
import { formatStart, shortId } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { commandTitle } from '../runs/command-title.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Failure } from '../ui/messages.tsx';
import { hrefOf, navigate, nodeHref, runHref, useRoute } from '../ui/route.ts';
import { Status } from '../ui/status.tsx';
import { importSample, pickAndOpen } from './imports.ts';
import { SCREENS } from './screens.ts';

interface Choice {
  key: string;
  kind: string;
  title: ReactNode;
  detail?: string | null;
  choose(): void;
}

const COMMANDS: [title: string, choose: () => void][] = [
  ['Open files…', () => pickAndOpen()],
  ['Open a folder…', () => pickAndOpen({ folder: true })],
  ['Open the sample archive', importSample],
  ...SCREENS.map(({ step, title }): [string, () => void] => [
    `Go to ${title}`,
    () => navigate(hrefOf([step])),
  ]),
];

/** In a run, a node opens in that run; the best few are also offered in the catalog. */
const OFFERED_TWICE = 3;

/** Until the engine has answered, the choices are still those of the text before. */
function useChoices(text: string): { choices: Choice[]; isCurrent: boolean; error: Error | null } {
  const { steps, params } = useRoute();
  const openRun = steps[0] === 'runs' ? steps[1] : undefined;
  const input = { text, runId: openRun ?? params.run };
  const query = useQuery(api.runs.search.queryOptions({ input, placeholderData: keepPreviousData }));
  const hits = query.data;
  const typed = text.trim().toLowerCase();
  const commands = COMMANDS.filter(([title]) => title.toLowerCase().includes(typed)).map(
    ([title, choose]) => ({ key: title, kind: 'command', title, choose }),
  );
  const named = commands.filter(({ title }) => title.toLowerCase() === `go to ${typed}`);
  const nodeChoices = (hits?.nodes ?? []).flatMap(({ uniqueId, name, resourceType, runId, project }, at) => {
    const choice = (href: string, place: string): Choice => ({
      key: href,
      kind: typeWord(resourceType),
      title: name,
      detail: [project, place].filter(Boolean).join(' · '),
      choose: () => navigate(href),
    });
    const inCatalog = choice(nodeHref(runId, uniqueId), 'catalog');
    if (runId !== openRun || resourceType === 'macro') return inCatalog;
    const inRun = choice(runHref(runId, 'phases', { node: uniqueId }), 'this run');
    return at < OFFERED_TWICE ? [inRun, inCatalog] : inRun;
  });
  const choices = [
    ...named,
    ...nodeChoices,
    ...commands.filter((command) => !named.includes(command)),
    ...(hits?.runs ?? []).map((run) => ({
      key: run.runId,
      kind: 'run',
      title: (
        <span className="row">
          <Status status={run.status} iconOnly /> {commandTitle(run.command)}{' '}
          <code className="faint">{shortId(run.runId)}</code>
        </span>
      ),
      detail: [run.project, formatStart(run)].filter(Boolean).join(' · '),
      choose: () => navigate(runHref(run.runId)),
    })),
  ];
  return { choices, isCurrent: !query.isPending && !query.isPlaceholderData, error: query.error };
}

const keepInView = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' });

export function Palette({ onClose }: { onClose(): void }) {
  const [text, setText] = useState('');
  const [active, setActive] = useState(0);
  const [isEntered, setIsEntered] = useState(false);
  const { choices, isCurrent, error } = useChoices(text);

  function choose(choice: Choice | undefined) {
    if (!choice) return;
    onClose();
    choice.choose();
  }

  // Enter may come sooner than the answer to the last letter.
  useEffect(() => {
    if (!isEntered || !isCurrent) return;
    setIsEntered(false);
    choose(choices[active]);
  });

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: choices.length - 1, Enter: 0 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    if (event.key === 'Enter') setIsEntered(true);
    else setActive((active + step) % choices.length || 0);
  }

  return (
    <Dialog label="Find" className="palette" onClose={onClose}>
      <input
        role="combobox"
        aria-label="Find a run, a node or a command"
        aria-expanded
        aria-controls="palette-choices"
        aria-activedescendant={`palette-${active}`}
        placeholder="Find a run, a node or a command"
        spellCheck={false}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id="palette-choices" role="listbox" aria-label="Found">
        {choices.map((choice, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the input takes the keys
          <div
            key={choice.key}
            id={`palette-${index}`}
            ref={index === active ? keepInView : undefined}
            className="row"
            role="option"
            aria-selected={index === active}
            onClick={() => choose(choice)}
          >
            <span className="palette-kind faint small clip">{choice.kind}</span>
            <span className="clip grow">{choice.title}</span>
            <span className="faint small">{choice.detail}</span>
          </div>
        ))}
      </div>
      {error && <Failure error={error} />}
      {choices.length === 0 && !error && <p className="padded soft">Nothing in the library matches.</p>}
    </Dialog>
  );
}
