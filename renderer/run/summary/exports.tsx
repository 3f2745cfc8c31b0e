import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { asHtml } from '../../../shared/documents/html.ts';
import { asMarkdown } from '../../../shared/documents/text.ts';
import { BRIEF, type Extent, FULL, reportOf } from '../../../shared/failures/report.ts';
import { shortId } from '../../../shared/words.ts';
import { engine } from '../../engine/client.ts';
import { saveFile } from '../../engine/files.ts';
import { Button } from '../../ui/controls.tsx';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Callout } from '../../ui/messages.tsx';

const MASKED = 'with secrets, SQL literals and quoted values masked';

export function Exports({ runId }: { runId: string }) {
  const report = async (extent: Extent) =>
    reportOf(await engine.failures.incident({ runId, masked: true }), extent);
  const save = useMutation({
    mutationFn: async () => saveFile(`incident-${shortId(runId)}.html`, asHtml(await report(FULL))),
  });
  return (
    <>
      <div className="row wrap">
        <CopyButton title={`Markdown, ${MASKED}`} text={async () => asMarkdown(await report(BRIEF))}>
          Copy incident note
        </CopyButton>
        <Button
          icon={Download}
          title={`One HTML file, ${MASKED}`}
          disabled={save.isPending}
          onClick={() => save.mutate()}
        >
          Save report
        </Button>
      </div>
      {save.error && <Callout tone="bad">{save.error.message}</Callout>}
    </>
  );
}
