import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { useState } from 'react';
import type { CheckReport, Finding, Key } from '../../shared/contract/table-check.ts';
import { keyInWords } from '../../shared/snapshots/check-words.ts';
import { PITFALLS } from '../../shared/snapshots/pitfalls.ts';
import { csvLine } from '../../shared/sql-values.ts';
import { counted } from '../../shared/words.ts';
import { engine } from '../engine/client.ts';
import { saveFile } from '../engine/files.ts';
import { Button } from '../ui/controls.tsx';
import { Failure } from '../ui/messages.tsx';
import { PagedList } from '../ui/paged-list.tsx';
import { Prose } from '../ui/prose.tsx';
import { type PageSource, useFirstPage } from '../ui/use-pages.ts';
import { KeyVersionsTable } from './key-versions.tsx';

export function FindingView({ report, finding }: { report: CheckReport; finding: Finding }) {
  const { checkId, keyColumns } = report;
  const { id: findingId, severity, pitfall, otherPitfalls, symptoms, keyCount } = finding;
  const keys: PageSource<Key> = {
    key: ['table-check-keys', checkId, findingId],
    fetch: async (range) => ({
      total: keyCount,
      rows: await engine.tableCheck.keys({ checkId, findingId, ...range }),
    }),
  };
  const [chosen, setChosen] = useState<Key>();
  const firstKey = useFirstPage(keys).data?.rows[0];
  const shown = chosen ?? firstKey;
  const save = useMutation({
    mutationFn: () => engine.tableCheck.keys({ checkId, findingId, limit: keyCount }),
    onSuccess: (all) => saveFile(`${pitfall}-keys.csv`, `${[keyColumns, ...all].map(csvLine).join('\n')}\n`),
  });

  return (
    <section className="fill" aria-label="Finding">
      <dl className="finding-words">
        <dt>The rows show</dt>
        <dd>{symptoms.join('; ')}.</dd>
        <dt>{severity === 'fault' ? 'Likely cause' : 'Possible cause'}</dt>
        <dd>
          <Prose text={PITFALLS[pitfall].cause} />
          {otherPitfalls.map((other) => (
            <p key={other} className="soft">
              Or: <Prose text={PITFALLS[other].cause} />
            </p>
          ))}
        </dd>
        <dt>Fix</dt>
        <dd>
          <Prose text={PITFALLS[pitfall].fix} />
        </dd>
      </dl>
      {save.error && <Failure error={save.error} />}
      <div className="split finding-rows">
        <div className="fill">
          <div className="list-head finding-keys-head">
            {counted(keyCount, 'key')}
            <Button look="quiet" icon={Download} title="Save the keys as CSV" onClick={() => save.mutate()} />
          </div>
          <PagedList<Key>
            label="Keys"
            source={keys}
            rowHeight={26}
            onOpen={setChosen}
            isSelected={(key) => JSON.stringify(key) === JSON.stringify(shown)}
            empty={null}
          >
            {(key) => (
              <div className="list-row">
                <span className="mono clip">{keyInWords(key)}</span>
              </div>
            )}
          </PagedList>
        </div>
        {shown && <KeyVersionsTable checkId={checkId} rowKey={shown} />}
      </div>
    </section>
  );
}
