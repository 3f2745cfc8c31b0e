import type { TableAnswers, TableQuestion } from '../../shared/table-files.ts';
import { Button } from '../ui/controls.tsx';
import { Empty } from '../ui/messages.tsx';

interface Props {
  question: TableQuestion;
  onAnswer(answer: TableAnswers): void;
}

function choicesFor(asks: 'dateOrder' | 'decimalMark', value: string): [string, TableAnswers][] {
  if (asks === 'decimalMark') {
    const reading = (mark: string) => value.replace(/[.,]/, (found) => (found === mark ? '.' : ''));
    return [
      [`Decimal point: ${reading('.')}`, { decimalMark: 'point' }],
      [`Decimal comma: ${reading(',')}`, { decimalMark: 'comma' }],
    ];
  }
  const [first = 1, second = 1, year = 1] = value.split(/\D+/).map(Number);
  const spelled = (day: number, month: number) =>
    new Date(Date.UTC(year, month - 1, day)).toLocaleDateString('en-GB', {
      dateStyle: 'long',
      timeZone: 'UTC',
    });
  return [
    [`Day first: ${spelled(first, second)}`, { dateOrder: 'day-first' }],
    [`Month first: ${spelled(second, first)}`, { dateOrder: 'month-first' }],
  ];
}

/** Asks what a table file leaves open. */
export function TableQuestionForm({ question, onAnswer }: Props) {
  if (question.asks !== 'columnNames') {
    return (
      <Empty title={`What does ${question.value} mean?`}>
        <p>
          It is in column <code>{question.column}</code> of {question.file}, and no other value settles it.
        </p>
        <div className="row">
          {choicesFor(question.asks, question.value).map(([text, answer]) => (
            <Button key={text} onClick={() => onAnswer(answer)}>
              {text}
            </Button>
          ))}
        </div>
      </Empty>
    );
  }
  const answer = (form: FormData) =>
    onAnswer({
      columnNames: String(form.get('names'))
        .split(/[,\t\n]/)
        .map((name) => name.trim())
        .filter(Boolean),
    });
  return (
    <Empty title="What are the columns called?">
      <p>{question.file} has no header row. Its first row is:</p>
      <pre className="verbatim">{question.firstRow.join(', ')}</pre>
      <form className="stack" style={{ width: '100%' }} action={answer}>
        <textarea
          className="field mono"
          style={{ height: 64, paddingBlock: 'var(--space-1)' }}
          name="names"
          required
          spellCheck={false}
          aria-label="Column names"
          placeholder={`${question.firstRow.length} names, in order, separated by commas`}
        />
        <Button type="submit" look="primary">
          Use these names
        </Button>
      </form>
    </Empty>
  );
}
