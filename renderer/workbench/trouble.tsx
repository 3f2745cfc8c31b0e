import { useEffect, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { fileNamesOf } from '../../shared/snapshots/scenario.ts';
import { questionOf, type TableAnswers } from '../../shared/table-files.ts';
import { engine } from '../engine/client.ts';
import { pickTableFiles } from '../table-check/table-files.ts';
import { TableQuestionForm } from '../table-check/table-question.tsx';
import { Button } from '../ui/controls.tsx';
import { Callout } from '../ui/messages.tsx';
import type { Draft } from './use-draft.ts';

/** Why there is nothing to show, with the ways on: an answer, a file, undo, or another try. */
export function Trouble({ error, draft, retry }: { error: unknown; draft: Draft; retry(): void }) {
  const question = questionOf(error);
  const message = messageOf(error);
  const lost = fileNamesOf(draft.scenario).find((name) => message.startsWith(`${name} was not found`));
  const answer = (answers: TableAnswers) =>
    draft.edit((scenario) => ({ ...scenario, reading: { ...scenario.reading, ...answers } }));
  async function locate(name: string) {
    const paths = await pickTableFiles(`Choose ${name}`);
    if (paths.length > 0) draft.edit((scenario) => scenario, { files: { [name]: paths } });
  }
  if (question) return <TableQuestionForm question={question} onAnswer={answer} />;
  return (
    <div className="wb-notices wb-trouble">
      <Callout tone="bad">
        {message}
        <div className="row wb-actions">
          {lost && <Button onClick={() => locate(lost)}>Choose {lost}…</Button>}
          {draft.canUndo && <Button onClick={draft.undo}>Undo the last edit</Button>}
          <Button onClick={retry}>Try again</Button>
        </div>
      </Callout>
    </div>
  );
}

const NOTICEABLE_MS = 350;

/** Mounted while the engine works; it appears only if that takes long enough to notice. */
export function Working({ step, done, total }: { step: string; done?: number; total?: number }) {
  const [isLong, setIsLong] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsLong(true), NOTICEABLE_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isLong) return null;
  return (
    <div className="wb-working card row" role="status">
      <div className="grow">
        {step}
        <progress value={done || undefined} max={total} />
      </div>
      <Button onClick={() => engine.replay.cancel()}>Cancel</Button>
    </div>
  );
}
