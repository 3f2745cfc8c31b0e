import { useQuery } from '@tanstack/react-query';
import { listNamed, TEST_LISTS } from '../../shared/audit/lists.ts';
import type { Controls, Finding, GridRow } from '../../shared/contract/audit.ts';
import { api } from '../engine/client.ts';
import { SearchField } from '../ui/controls.tsx';
import { Loaded } from '../ui/messages.tsx';
import { setParams, useRoute } from '../ui/route.ts';
import { useAudit } from './audit.ts';
import { FindingChips, FindingDetail, FindingList, findingsShown } from './findings.tsx';
import { Panes, useSelected } from './item-list.tsx';
import { Chip } from './parts.tsx';
import { gridItems, TestDetail, TestGrid } from './test-grid.tsx';

function Listing({ tests, snapshots, findings }: Controls) {
  const { search = '', show = findings.length > 0 ? 'exceptions' : 'tests' } = useRoute().params;
  const narrowed = listNamed<GridRow>(TEST_LISTS, show);
  const grid =
    show === 'tests' ? tests : show === 'snapshots' ? snapshots : narrowed && tests.filter(narrowed[1]);
  const rows = grid && gridItems(grid, search);
  const shown = findingsShown(findings, show);
  const selected = useSelected<Finding | ReturnType<typeof gridItems>[number]>(rows ?? shown);
  return (
    <Panes
      aside={
        selected &&
        ('kind' in selected ? <FindingDetail finding={selected} /> : <TestDetail row={selected} />)
      }
    >
      <div className="toolbar wrap audit-chips">
        <Chip show="exceptions" current={show} count={findings.length}>
          Exceptions
        </Chip>
        <Chip show="tests" current={show} count={tests.length}>
          Tests by day
        </Chip>
        {narrowed && (
          <Chip show={show} current={show} count={grid?.length ?? 0}>
            {narrowed[0]}
          </Chip>
        )}
        <Chip show="snapshots" current={show} count={snapshots.length}>
          Snapshots by day
        </Chip>
        {rows && (
          <SearchField
            label="Find by name"
            value={search}
            onChange={(value) => setParams({ search: value, item: null })}
          />
        )}
      </div>
      {!rows && findings.length > 0 && (
        <div className="toolbar wrap audit-chips">
          <FindingChips findings={findings} current={show} />
        </div>
      )}
      {rows ? <TestGrid rows={rows} /> : <FindingList findings={shown} />}
    </Panes>
  );
}

export function ControlsView() {
  const query = useQuery(api.audit.controls.queryOptions(useAudit().scoped));
  return <Loaded query={query}>{(controls) => <Listing {...controls} />}</Loaded>;
}
