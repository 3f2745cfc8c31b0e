import { useQuery } from '@tanstack/react-query';
import { approvalOf } from '../../shared/audit/approval.ts';
import { FINDINGS, HOW_WORDS } from '../../shared/audit/words.ts';
import type { AuditChange, Changes, Finding } from '../../shared/contract/audit.ts';
import { groupBy } from '../../shared/group-by.ts';
import { api } from '../engine/client.ts';
import { SearchField } from '../ui/controls.tsx';
import { Loaded } from '../ui/messages.tsx';
import { setParams, useRoute } from '../ui/route.ts';
import { useAudit, useReviews } from './audit.ts';
import { ApprovalBadge, ChangeDetail } from './change-detail.tsx';
import { FindingChips, FindingDetail, FindingList } from './findings.tsx';
import { ItemList, Panes, useSelected } from './item-list.tsx';
import { Chip } from './parts.tsx';
import { REVIEW_COLUMN } from './remarks.tsx';

function Listing({ changes, limits, findings }: Changes) {
  const { scope, time } = useAudit();
  const { reviewsOf } = useReviews();
  const { item, search = '', show = item?.startsWith('unseen') ? 'unseen' : 'all' } = useRoute().params;
  const byType = groupBy(changes, ({ type }) => type);
  const byApproval = groupBy(changes, (change): string =>
    approvalOf(change, reviewsOf([change.id]), scope.timeZone),
  );
  const shown = (show === 'all' ? changes : (byType.get(show) ?? byApproval.get(show) ?? [])).filter(
    ({ name, path }) => `${name} ${path ?? ''}`.toLowerCase().includes(search.toLowerCase()),
  );
  const selected = useSelected<AuditChange | Finding>(show in FINDINGS ? findings : shown);
  return (
    <Panes
      wide
      aside={
        selected &&
        ('kind' in selected ? <FindingDetail finding={selected} /> : <ChangeDetail change={selected} />)
      }
    >
      <div className="toolbar wrap audit-chips">
        <SearchField
          label="Find a change"
          value={search}
          onChange={(value) => setParams({ search: value, item: null })}
        />
        <Chip show="all" current={show} count={changes.length}>
          Changes
        </Chip>
        {[...byType, ...byApproval].map(([name, own]) => (
          <Chip key={name} show={name} current={show} count={own.length}>
            {name}
          </Chip>
        ))}
        <FindingChips findings={findings} current={show} />
      </div>
      {show in FINDINGS ? (
        <FindingList findings={findings} />
      ) : (
        <ItemList
          label="Changes"
          items={shown}
          empty={changes.length === 0 ? 'The archives show no change in the period.' : 'No change matches.'}
          columns={[
            [
              `First ran (${scope.timeZone})`,
              '150px',
              ({ firstRan }) =>
                firstRan ? time(firstRan.at) : <span className="faint">not seen to run</span>,
            ],
            [
              'What',
              'minmax(0, 1fr)',
              ({ name, type }) => (
                <>
                  {name} <span className="faint">{type}</span>
                </>
              ),
            ],
            ['Change', '100px', ({ how }) => HOW_WORDS[how]],
            ['Approval', '104px', (change) => <ApprovalBadge change={change} isShort />],
            REVIEW_COLUMN,
          ]}
        />
      )}
      {limits.length > 0 && (
        <ul className="audit-foot small soft" aria-label="What cannot be seen">
          {limits.map((limit) => (
            <li key={limit}>{limit}</li>
          ))}
        </ul>
      )}
    </Panes>
  );
}

export function ChangesView() {
  const query = useQuery(api.audit.changes.queryOptions(useAudit().scoped));
  return <Loaded query={query}>{(changes) => <Listing {...changes} />}</Loaded>;
}
