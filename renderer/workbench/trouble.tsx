import { useEffect, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { fileNamesOf } from '../../shared/snapshots/scenario.ts';
import { questionOf, type TableAnswers, type TableQuestion } from '../../shared/table-files.ts';
import { engine } from '../engine/client.ts';
import { Button } from '../ui/controls.tsx';
import { Callout } from '../ui/messages.tsx';
import { pickTable } from './files/table-paths.ts';
import { CommitField } from './parts.tsx';
import type { Draft } from './use-draft.ts';

const CHOICES = {
  dateOrder: [
    ['Day first', { dateOrder: 'day-first' }],
    ['Month first', { dateOrder: 'month-first' }],
  ],
  decimalMark: [
    ['A point starts the decimals', { decimalMark: 'point' }],
    ['A comma starts the decimals', { decimalMark: 'comma' }],
  ],
} as const;

function Question({
  question,
  onAnswer,
}: {
  question: TableQuestion;
  onAnswer(answers: TableAnswers): void;
}) {
  if (question.asks === 'columnNames') {
    return (
      <Callout tone="accent">
        {question.file} has no header row. It begins with <code>{question.firstRow.join(', ')}</code>. Name
        its {question.firstRow.length} columns in order, separated by commas, and press Enter.
        <div className="row wb-actions">
          <CommitField
            className="grow mono"
            aria-label="Column names"
            value=""
            problemWith={(text) =>
              text.split(',').some((name) => !name.trim()) && 'Give every column a name.'
            }
            onCommit={(text) => onAnswer({ columnNames: text.split(',').map((name) => name.trim()) })}
          />
        </div>
      </Callout>
    );
  }
  return (
    <Callout tone="accent">
      How is <code>{question.value}</code> meant, in column <code>{question.column}</code> of {question.file}?
      <div className="row wb-actions">
        {CHOICES[question.asks].map(([text, answers]) => (
          <Button key={text} onClick={() => onAnswer(answers)}>
            {text}
          </Button>
        ))}
      </div>
    </Callout>
  );
}

/** Why there is nothing to show, with the ways on: an answer, a file, undo, or another try. */
export function Trouble({ error, draft, retry }: { error: unknown; draft: Draft; retry(): void }) {
  const question = questionOf(error);
  const message = messageOf(error);
  const lost = fileNamesOf(draft.scenario).find((name) => message.startsWith(`${name} was not found`));
  const answer = (answers: TableAnswers) =>
    draft.edit((scenario) => ({ ...scenario, reading: { ...scenario.reading, ...answers } }));
  async function locate(name: string) {
    const paths = await pickTable(`Choose ${name}`);
    if (paths.length > 0) draft.edit((scenario) => scenario, { files: { [name]: paths } });
  }
  return (
    <div className="wb-notices wb-trouble">
      {question ? (
        <Question question={question} onAnswer={answer} />
      ) : (
        <Callout tone="bad">
          {message}
          <div className="row wb-actions">
            {lost && <Button onClick={() => locate(lost)}>Choose {lost}…</Button>}
            {draft.canUndo && <Button onClick={draft.undo}>Undo the last edit</Button>}
            <Button onClick={retry}>Try again</Button>
          </div>
        </Callout>
      )}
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
