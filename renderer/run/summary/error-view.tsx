import { useState } from 'react';
import type { Explanation } from '../../../shared/contract/failures.ts';
import { CodeView } from '../../ui/code-view.tsx';
import { Button } from '../../ui/controls.tsx';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Empty } from '../../ui/messages.tsx';
import { runHref } from '../../ui/route.ts';

const FORMS = { sent: 'As sent', compiled: 'Compiled', source: 'Source' };
type Form = keyof typeof FORMS;
const ALL_FORMS = Object.keys(FORMS) as Form[];

function Statement({ explanation }: { explanation: Explanation }) {
  const [form, setForm] = useState(
    ALL_FORMS.find((one) => explanation[one].line) ??
      ALL_FORMS.find((one) => explanation[one].text) ??
      'sent',
  );
  const code = explanation[form];
  const isCarriedOver = form !== 'sent' && explanation.sent.line !== undefined;
  const note = isCarriedOver
    ? code.line
      ? 'It reads as the offending line does.'
      : 'The offending line cannot be told here.'
    : explanation.markNote;
  return (
    <section className="fill failing-code" aria-label="Statement">
      <div className="toolbar">
        {ALL_FORMS.map((one) => (
          <Button key={one} look="quiet" aria-pressed={one === form} onClick={() => setForm(one)}>
            {FORMS[one]}
          </Button>
        ))}
        <span className="grow" />
        {code.text && (
          <>
            <span className="faint small clip">from {code.from}</span>
            <CopyButton title="Copy the code" text={code.text} />
          </>
        )}
      </div>
      {code.text === null ? (
        <Empty>{code.why}</Empty>
      ) : (
        <>
          {note && (
            <p className="mark-note small soft">
              {code.line && <strong>Line {code.line}. </strong>}
              {note}
            </p>
          )}
          <CodeView
            key={form}
            label={FORMS[form]}
            text={code.text}
            language={form === 'source' ? 'jinja-sql' : 'sql'}
            markedLine={code.line}
          />
        </>
      )}
    </section>
  );
}

export default function ErrorView({ runId, explanation }: { runId: string; explanation: Explanation }) {
  const { cause, message, queryId } = explanation;
  const silence =
    cause.status === null
      ? 'It started, and the log never says that it finished.'
      : 'The archive holds no message.';
  return (
    <>
      <div className="error-head">
        {message ? (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a long message scrolls by keyboard
          <pre className="verbatim" tabIndex={0}>
            {message}
          </pre>
        ) : (
          <p>{cause.gist ?? silence}</p>
        )}
        <div className="row wrap small soft">
          {(message || cause.kind.name !== 'unknown') && (
            <span>
              <strong>
                {cause.kind.name === 'unknown' ? 'Kind unknown' : `Likely a ${cause.kind.name} fault`}.
              </strong>{' '}
              {cause.kind.reason}
            </span>
          )}
          <span className="grow" />
          {queryId && (
            <span>
              Query <code>{queryId}</code>
            </span>
          )}
          <a href={runHref(runId, 'log', { node: cause.node, seq: explanation.seq })}>
            {cause.node ? "This node's log" : 'The log'}
          </a>
        </div>
      </div>
      {ALL_FORMS.some((form) => explanation[form].text) && <Statement explanation={explanation} />}
    </>
  );
}
