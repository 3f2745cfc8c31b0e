import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Arrival, WatchState } from '../../shared/contract/watch.ts';
import { counted, formatInstant, formatStart } from '../../shared/words.ts';
import { engine } from '../engine/client.ts';
import { commandTitle } from '../runs/command-title.ts';
import { Button } from '../ui/controls.tsx';
import { Callout } from '../ui/messages.tsx';
import { runHref } from '../ui/route.ts';
import { Badge, Status } from '../ui/status.tsx';
import { useStore } from '../ui/store.ts';
import { PathField } from './fields.tsx';
import { watching } from './use-watch-notices.ts';

const MOST_SHOWN = 3;

function ArrivalRow({ name, at, runs, lines }: Arrival) {
  const failedFirst = [...runs].sort((a, b) => Number(b.status === 'error') - Number(a.status === 'error'));
  return (
    <tr>
      <td className="soft">{formatInstant(at)}</td>
      <td className="clip" title={name}>
        {name}
      </td>
      <td>
        {failedFirst.slice(0, MOST_SHOWN).map((run) => (
          <span key={run.runId} className="row">
            <Status status={run.status} iconOnly />
            <a href={runHref(run.runId)}>{commandTitle(run.command)}</a>
            <span className="soft clip">{formatStart(run)}</span>
          </span>
        ))}
        {runs.length > MOST_SHOWN && (
          <p className="soft">and {counted(runs.length - MOST_SHOWN, 'more run')}</p>
        )}
        {lines
          .filter(({ tone }) => tone !== 'done' || runs.length === 0)
          .map(({ tone, text }) =>
            tone === 'done' || tone === 'note' ? (
              <p key={text} className="soft">
                {text}
              </p>
            ) : (
              <Callout key={text} tone="warn">
                {text}
              </Callout>
            ),
          )}
      </td>
    </tr>
  );
}

function Activity({ problem, waiting, arrivals }: WatchState) {
  const more = waiting.length - MOST_SHOWN;
  return (
    <>
      {problem && <Callout tone="bad">{problem}</Callout>}
      {waiting.length > 0 && (
        <Callout>
          Waiting for the rest of:{'\n'}
          {waiting.slice(0, MOST_SHOWN).join('\n')}
          {more > 0 && `\nand ${more} more`}
        </Callout>
      )}
      {arrivals.length === 0 ? (
        <p className="soft">Nothing new has arrived since Runback was started.</p>
      ) : (
        <table className="table snowflake-arrivals" aria-label="Arrivals">
          <thead>
            <tr>
              <th>Arrived</th>
              <th>Archive</th>
              <th>Contents</th>
            </tr>
          </thead>
          <tbody>
            {arrivals.map((arrival) => (
              <ArrivalRow key={arrival.id} {...arrival} />
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

export function WatchView() {
  const state = useStore(watching);
  const [permission, setPermission] = useState(Notification.permission);
  const askToNotify = () => void Notification.requestPermission().then(setPermission);
  const set = useMutation({ mutationFn: (folder: string | null) => engine.watch.set({ folder }) });
  if (!state) return null;
  return (
    <div className="scroll padded">
      <div className="stack snowflake-hand">
        <p className="soft">
          While Runback is open, archives that arrive in the folder or below it are imported once they are
          complete, and a failed run raises a notification. What arrives while it is closed is imported at the
          next start. Nothing in the folder is changed.
        </p>
        {state.folder ? (
          <div className="card row">
            <Badge tone={state.problem ? 'bad' : 'good'}>{state.problem ? 'Unreadable' : 'Watching'}</Badge>
            <code className="clip grow" title={state.folder}>
              {state.folder}
            </code>
            {permission === 'default' && <Button onClick={askToNotify}>Allow notifications</Button>}
            <Button onClick={() => set.mutate(null)}>Stop watching</Button>
          </div>
        ) : (
          <form
            className="row snowflake-form snowflake-watch"
            onSubmit={(event) => {
              event.preventDefault();
              askToNotify();
              set.mutate(String(new FormData(event.currentTarget).get('folder')));
            }}
          >
            <PathField
              label="Folder"
              name="folder"
              placeholder="The folder's whole path"
              pattern=".*\S.*"
              pick={{ title: 'Choose a folder to watch', folder: true }}
            />
            <Button type="submit" look="primary">
              Watch
            </Button>
          </form>
        )}
        {set.error && <Callout tone="bad">{set.error.message}</Callout>}
        {state.folder && permission === 'denied' && (
          <Callout tone="warn">
            Notifications are blocked for this page. Allow them in the browser's site settings to hear of
            failed runs.
          </Callout>
        )}
        {state.folder && <Activity {...state} />}
      </div>
    </div>
  );
}
