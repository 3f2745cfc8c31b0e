import { ShieldCheck } from 'lucide-react';
import { HASH_LIMITS } from '../../shared/integrity-words.ts';
import { engine } from '../engine/client.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { FolderField } from './folder-field.tsx';
import { Outcome } from './outcome.tsx';
import { useVerification } from './use-verification.ts';

function VerifyForm() {
  const verifying = useVerification(engine.integrity.verify);
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new FormData(event.currentTarget);
        const typed = (name: string) => String(fields.get(name)).trim() || undefined;
        verifying.start({ path: typed('path'), hash: typed('hash') });
      }}
    >
      <p className="soft">
        Hashes every original again, and follows the journal's chain from its first line.
      </p>
      <label className="integrity-field">
        A hash noted earlier, such as the one in an evidence pack (optional)
        <input className="field mono" name="hash" spellCheck={false} />
      </label>
      <FolderField name="path" label="A backup or an evidence pack to check instead (optional)" />
      <div>
        <Button type="submit" look="primary" icon={ShieldCheck} disabled={verifying.isPending}>
          Verify
        </Button>
      </div>
      <Outcome verifying={verifying} />
    </form>
  );
}

function HashLimits() {
  return (
    <section className="stack" aria-label="What a hash cannot show">
      <h3>What a hash cannot show</h3>
      <ul className="integrity-points soft">
        {HASH_LIMITS.map((limit) => (
          <li key={limit}>{limit}</li>
        ))}
      </ul>
    </section>
  );
}

export function VerifyDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog label="Verify the library" className="integrity-dialog" onClose={onClose}>
      <div className="stack padded">
        <h2>Verify the library</h2>
        <VerifyForm />
        <HashLimits />
        <div className="dialog-actions">
          <Button onClick={onClose}>Close</Button>
        </div>
      </div>
    </Dialog>
  );
}
