import { useQuery } from '@tanstack/react-query';
import { CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import { useState } from 'react';
import type { ArchiveHashes, RunAgreement, Verdict } from '../../shared/contract/integrity.ts';
import { VERDICT_WORDS } from '../../shared/integrity-words.ts';
import { counted, formatBytes, shortId } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { commandTitle } from '../runs/command-title.ts';
import { Button } from '../ui/controls.tsx';
import { Failure, Loaded } from '../ui/messages.tsx';
import { runHref } from '../ui/route.ts';
import { MembersDialog } from './members-dialog.tsx';

const LOOKS = {
  agree: ['good', CircleCheck],
  disagree: ['bad', CircleX],
  unchecked: ['plain', CircleDashed],
} as const;

export function VerdictMark({ verdict }: { verdict: Verdict }) {
  const [tone, Icon] = LOOKS[verdict];
  return (
    <span className={`status tone-${tone}`}>
      <Icon aria-hidden />
      {VERDICT_WORDS[verdict]}
    </span>
  );
}

function ArchiveHash({ archive }: { archive: ArchiveHashes }) {
  const [isOpen, setOpen] = useState(false);
  const [only, another] = archive.files;
  return (
    <li>
      <div className="row">
        <span className="clip">{archive.name}</span>
        <span className="faint grow clip">
          {formatBytes(archive.files.reduce((sum, { size }) => sum + size, 0))}
        </span>
        <Button onClick={() => setOpen(true)}>Hashes of its files…</Button>
      </div>
      {another ? (
        <span className="soft">
          {counted(archive.files.length, 'loose file')}, each with a hash of its own
        </span>
      ) : (
        <code className="soft integrity-hash">{only?.sha256}</code>
      )}
      {isOpen && <MembersDialog archive={archive} onClose={() => setOpen(false)} />}
    </li>
  );
}

export function RunChecks({ runId, command }: Pick<RunAgreement, 'runId' | 'command'>) {
  const asked = { input: { runIds: [runId] } };
  const agreement = useQuery(api.integrity.agreement.queryOptions(asked));
  const checks = agreement.data?.[0]?.checks ?? [];
  const archives = useQuery(api.integrity.archives.queryOptions(asked));
  return (
    <section className="scroll" aria-label="The selected run">
      <div className="stack padded">
        <div className="row">
          <h2 className="clip">{commandTitle(command)}</h2>
          <code className="faint grow clip">{shortId(runId)}</code>
          <a href={runHref(runId)}>Run</a>
          <a href={runHref(runId, 'log')}>Log</a>
          <a href={runHref(runId, 'files')}>Files</a>
        </div>
        <table className="table integrity-checks" aria-label="Checks">
          <tbody>
            {checks.map(({ name, outcome, detail }) => (
              <tr key={name}>
                <td>{name}</td>
                <td>
                  <VerdictMark verdict={outcome} />
                </td>
                <td className="soft">{detail}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {agreement.error && <Failure error={agreement.error} />}
        <h3>Archives that hold it, with their SHA-256 at import</h3>
        <Loaded query={archives}>
          {(held) => (
            <ul className="stack">
              {held.map((archive) => (
                <ArchiveHash key={archive.archiveId} archive={archive} />
              ))}
            </ul>
          )}
        </Loaded>
      </div>
    </section>
  );
}
