import { useMutation, useQuery } from '@tanstack/react-query';
import { PackageCheck } from 'lucide-react';
import { useRef, useState } from 'react';
import { METHOD, parametersOf, populationQuery } from '../../shared/audit/method.ts';
import { wallClock } from '../../shared/audit/time.ts';
import { packName } from '../../shared/audit/words.ts';
import type { Pack, PackOptions } from '../../shared/contract/audit.ts';
import { counted } from '../../shared/words.ts';
import { api, engine } from '../engine/client.ts';
import { desktop } from '../engine/connection.ts';
import { blobOf, pickFiles, saveFile } from '../engine/files.ts';
import { HashLine } from '../integrity/outcome.tsx';
import { Button } from '../ui/controls.tsx';
import { Callout, Loaded } from '../ui/messages.tsx';
import { useAudit } from './audit.ts';
import { Details } from './parts.tsx';

/** The desktop app writes a folder; a browser downloads it as a zip. Undefined if the user backs out. */
async function writePack(name: string, options: PackOptions, signal: AbortSignal): Promise<Pack | undefined> {
  if (desktop) {
    const [parent] = (await pickFiles({ title: 'Choose where the evidence pack goes', folder: true })).paths;
    const stamp = wallClock(Date.now(), options.scope.timeZone).replace(/\D/g, '');
    return parent
      ? engine.audit.evidence({ ...options, folder: `${parent}/${name}-${stamp}`, pdf: true }, { signal })
      : undefined;
  }
  const pieces: BlobPart[] = [];
  for await (const piece of await engine.audit.evidenceZip(options, { signal })) {
    if (typeof piece === 'string') pieces.push(blobOf(piece));
    else {
      saveFile(`${name}.zip`, new Blob(pieces));
      return { ...piece, folder: `${name}.zip` };
    }
  }
  throw new Error('The pack was cut off. Write it again.');
}

function PackForm() {
  const { project, scope, scoped, href } = useAudit();
  const samples = useQuery(api.audit.samples.queryOptions(scoped)).data;
  const [options, setOptions] = useState({ originals: false, rowValues: false });
  const stop = useRef(new AbortController());
  const writing = useMutation({
    mutationFn: () => {
      stop.current = new AbortController();
      return writePack(packName(project.name, scope), { scope, ...options }, stop.current.signal);
    },
  });
  const pack = writing.data;
  const option = (name: keyof typeof options, label: string, warning: string) => (
    <label className="audit-option">
      <input
        type="checkbox"
        checked={options[name]}
        onChange={({ target }) => setOptions({ ...options, [name]: target.checked })}
      />
      <span>
        {label}
        <span className="small soft">{warning}</span>
      </span>
    </label>
  );
  return (
    <section className="card stack" aria-label="Evidence pack">
      <h2>Evidence pack</h2>
      <p className="soft">
        A workbook, a report{desktop && ' in HTML and PDF'} with a page for each sampled run, and a checksum
        file. It can be read without Runback. Credentials are masked.
      </p>
      {samples?.length === 0 && (
        <Callout>
          No sample has been drawn for this period.{' '}
          <a className="audit-link" href={href('review')}>
            Draw one
          </a>{' '}
          to get its pages and originals.
        </Callout>
      )}
      {option(
        'originals',
        "Include the sampled runs' original archives",
        'Originals are not masked, and may hold credentials, row values and other runs. The history export comes with them.',
      )}
      {option(
        'rowValues',
        'Keep the row values that errors quote',
        'They may be personal or financial data.',
      )}
      <div className="row">
        <Button
          look="primary"
          icon={PackageCheck}
          disabled={writing.isPending}
          onClick={() => writing.mutate()}
        >
          Write the pack
        </Button>
        {writing.isPending && (
          <>
            <progress aria-label="Writing the pack" />
            <Button onClick={() => stop.current.abort()}>Cancel</Button>
          </>
        )}
      </div>
      {writing.error && !stop.current.signal.aborted && <Callout tone="bad">{writing.error.message}</Callout>}
      {pack && (
        <div className="stack" role="status">
          <Callout tone="good">
            Wrote {counted(pack.files.length, 'file')} to {pack.folder}
          </Callout>
          {pack.altered > 0 && (
            <Callout tone="bad">
              The library has been altered, as the report says. Verify it under Integrity.
            </Callout>
          )}
          <HashLine label="Keep the journal's latest hash outside the library" hash={pack.journalHash} />
        </div>
      )}
    </section>
  );
}

export function EvidenceView() {
  const { project, scope, scoped } = useAudit();
  return (
    <div className="scroll padded audit-evidence">
      <PackForm />
      <section className="stack" aria-label="How this listing was made">
        <h2>How this listing was made</h2>
        <Loaded query={useQuery(api.audit.completeness.queryOptions(scoped))}>
          {(completeness) => (
            <Details details={Object.fromEntries(parametersOf(project, scope, completeness))} />
          )}
        </Loaded>
        <h3>Method</h3>
        <Details details={Object.fromEntries(METHOD)} />
        <h3>The population as a query, for the SQL screen</h3>
        <pre className="verbatim audit-whole">{populationQuery(scope)}</pre>
      </section>
    </div>
  );
}
