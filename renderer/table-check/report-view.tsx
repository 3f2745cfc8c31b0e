import { CircleCheck, CircleX, Lightbulb } from 'lucide-react';
import { useState } from 'react';
import type { CheckReport, Finding } from '../../shared/contract/table-check.ts';
import { sizeInWords, verdictInWords, WHAT_A_TABLE_HIDES } from '../../shared/snapshots/check-words.ts';
import { PITFALLS } from '../../shared/snapshots/pitfalls.ts';
import { counted } from '../../shared/words.ts';
import { Callout, Empty } from '../ui/messages.tsx';
import { PagedList } from '../ui/paged-list.tsx';
import { pagesOfList } from '../ui/use-pages.ts';
import { FindingView } from './finding-view.tsx';

function FindingRow({ finding: { severity, pitfall, keyCount } }: { finding: Finding }) {
  return (
    <div className="finding-row">
      <span className={`status tone-${severity === 'fault' ? 'bad' : 'warn'}`}>
        {severity === 'fault' ? <CircleX aria-hidden /> : <Lightbulb aria-hidden />}
      </span>
      <div className="grow">
        <h3>{PITFALLS[pitfall].name}</h3>
        <span className="soft small">
          {severity === 'fault' ? 'Fault' : 'Hint, may be innocent'} · {counted(keyCount, 'key')}
        </span>
      </div>
    </div>
  );
}

export function ReportView({ report }: { report: CheckReport }) {
  const { checkId, findings, notes } = report;
  const [selected, setSelected] = useState(findings[0]);
  const hasFault = findings.some(({ severity }) => severity === 'fault');
  return (
    <>
      <div className="check-verdict" role="status">
        <div className="row wrap">
          <h2 className={`status tone-${hasFault ? 'bad' : 'good'}`}>
            {hasFault ? <CircleX aria-hidden /> : <CircleCheck aria-hidden />}
            {verdictInWords(report)}
          </h2>
          <span className="soft">in your file's {sizeInWords(report)}</span>
        </div>
        {notes.length > 0 && <Callout>{notes.join('\n')}</Callout>}
      </div>
      {selected ? (
        <div className="split">
          <div className="fill">
            <PagedList<Finding>
              label="Findings"
              source={pagesOfList(['findings', checkId], findings)}
              rowHeight={50}
              growing
              onOpen={setSelected}
              isSelected={({ id }) => id === selected.id}
              empty={null}
            >
              {(finding) => <FindingRow finding={finding} />}
            </PagedList>
            <p className="check-limit faint small">{WHAT_A_TABLE_HIDES}</p>
          </div>
          <FindingView key={selected.id} report={report} finding={selected} />
        </div>
      ) : (
        <Empty title="Nothing in these rows is amiss">{WHAT_A_TABLE_HIDES}</Empty>
      )}
    </>
  );
}
