import { NodeGroup } from '../../shared/contract/runs.ts';
import { SearchField, Select } from '../ui/controls.tsx';
import { setParams, useRoute } from '../ui/route.ts';

export function useNodeFilter() {
  const { find, group } = useRoute().params;
  return { search: find, group: NodeGroup.safeParse(group).data };
}

export function NodeFilter() {
  const { search, group } = useNodeFilter();
  return (
    <>
      <SearchField label="Find a node" value={search} onChange={(find) => setParams({ find })} />
      <Select
        label="Show nodes"
        value={group ?? ''}
        options={[
          ['', 'All'],
          ['failed', 'Failed'],
          ['warned', 'Warned'],
          ['skipped', 'Skipped'],
        ]}
        onChange={(value) => setParams({ group: value })}
      />
    </>
  );
}
