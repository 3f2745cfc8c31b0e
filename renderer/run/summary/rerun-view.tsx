import type { Rerun } from '../../../shared/contract/failures.ts';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Callout } from '../../ui/messages.tsx';

function Command({ title, text }: { title: string; text: string }) {
  return (
    <section aria-label={title}>
      <div className="row">
        <h3 className="grow">{title}</h3>
        <CopyButton title="Copy the command" text={text} />
      </div>
      <pre className="verbatim">{text}</pre>
    </section>
  );
}

export function RerunView({ rerun }: { rerun: Rerun }) {
  return (
    <div className="scroll padded stack">
      <p>{rerun.summary}</p>
      <Command title="In a shell" text={rerun.dbt} />
      {rerun.snowflake && <Command title="In Snowflake" text={rerun.snowflake} />}
      {rerun.notes.map((note) => (
        <Callout key={note}>{note}</Callout>
      ))}
    </div>
  );
}
