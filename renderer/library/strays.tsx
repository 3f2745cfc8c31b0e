import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { useState } from 'react';
import { counted, formatInstant } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';

const TITLE = 'Entries without a project';

/** What reviewers recorded on projects that the library no longer has. */
export function Strays() {
  const entries = useQuery(api.audit.strays.queryOptions()).data ?? [];
  const [isOpen, setOpen] = useState(false);
  if (entries.length === 0) return null;
  return (
    <section className="row">
      <p className="soft">
        No audit shows {counted(entries.length, 'review entry', 'review entries')}, because the project is no
        longer in the library.
      </p>
      <Button onClick={() => setOpen(true)}>Show…</Button>
      {isOpen && (
        <Dialog label={TITLE} onClose={() => setOpen(false)}>
          <div className="stack padded">
            <div className="row">
              <h2 className="grow">{TITLE}</h2>
              <Button look="quiet" icon={X} title="Close" onClick={() => setOpen(false)} />
            </div>
            <p className="soft">
              If you removed the project's archives, import them again, and these return to its audit. If an
              upgrade gave its runs another project, record them anew there.
            </p>
            {entries.map(({ id, at, by, kind, on, text }) => (
              <article key={id} className="stray">
                <p>
                  <strong>{kind}</strong> <span className="soft">{on}</span>
                </p>
                <p>{text}</p>
                <p className="small faint">
                  {by}, {formatInstant(at)}
                </p>
              </article>
            ))}
          </div>
        </Dialog>
      )}
    </section>
  );
}
