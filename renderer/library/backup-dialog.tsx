import { engine } from '../engine/client.ts';
import { FolderField } from '../integrity/folder-field.tsx';
import { Outcome } from '../integrity/outcome.tsx';
import { useVerification } from '../integrity/use-verification.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';

export function BackupDialog({ onClose }: { onClose(): void }) {
  const backup = useVerification(engine.integrity.backup);
  return (
    <Dialog label="Back up the library" className="integrity-dialog" onClose={onClose}>
      <form
        className="stack padded"
        onSubmit={(event) => {
          event.preventDefault();
          backup.start({ folder: String(new FormData(event.currentTarget).get('folder')) });
        }}
      >
        <h2>Back up the library</h2>
        <p className="soft">
          The journal and the originals are copied, and the copy is verified. It is a library itself, which a
          reviewer can open read-only. Originals are not masked: the copy holds any credentials that they do.
        </p>
        <FolderField name="folder" label="A new or empty folder, or an earlier backup" required />
        <Outcome verifying={backup} />
        {backup.data?.findings.length === 0 && (
          <p>The backup is complete. Keep its hash somewhere else, or send it to the reviewer separately.</p>
        )}
        <div className="dialog-actions">
          <Button onClick={onClose}>{backup.data ? 'Close' : 'Cancel'}</Button>
          <Button type="submit" look="primary" disabled={backup.isPending}>
            Back up
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
