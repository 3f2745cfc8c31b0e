import { X } from 'lucide-react';
import { LogFilter, Phase } from '../../../shared/contract/logs.ts';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import { bareName } from '../../../shared/node-names.ts';
import { counted } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Button, SearchField, Select } from '../../ui/controls.tsx';
import { Empty } from '../../ui/messages.tsx';
import { setParams, useRoute } from '../../ui/route.ts';
import { pagesOf, useFirstPage } from '../../ui/use-pages.ts';
import { EventList } from './event-list.tsx';

export const NoLog = () => (
  <Empty title="This run has no log">
    The archive holds only its artifacts. Drop its dbt.log here, and it will join the run.
  </Empty>
);

/** Log times are shown without a zone on every line, so each view says it once. */
export const clockName = ({ startedAt }: RunDetail): string =>
  startedAt ? 'UTC' : "the log's own clock, zone unknown";

export function LogTab({ run }: { run: RunDetail }) {
  const { search, level, phase, node } = useRoute().params;
  const filter = LogFilter.safeParse({ runId: run.runId, search, level, phase, node }).data ?? {
    runId: run.runId,
  };
  const total = useFirstPage(pagesOf(api.logs.events, filter)).data?.total;
  if (!run.hasLog) return <NoLog />;
  return (
    <div className="fill">
      <div className="toolbar">
        <SearchField
          label="Search the log"
          value={search}
          onChange={(value) => setParams({ search: value })}
        />
        <Select
          label="Level"
          value={level}
          options={[
            ['', 'Every level'],
            ['info', 'Info and above'],
            ['warn', 'Warnings and errors'],
            ['error', 'Errors'],
          ]}
          onChange={(value) => setParams({ level: value })}
        />
        <Select
          label="Phase"
          value={phase}
          options={[['', 'Every phase'], ...Phase.options.map((name) => [name, name] as const)]}
          onChange={(value) => setParams({ phase: value })}
        />
        {node && (
          <Button aria-pressed icon={X} title="Show every node" onClick={() => setParams({ node: null })}>
            Only {bareName(node)}
          </Button>
        )}
        <span className="grow" />
        {total !== undefined && (
          <span className="soft numeric">
            {counted(total, 'event')} · times in {clockName(run)}
          </span>
        )}
      </div>
      <EventList
        label="Log"
        filter={filter}
        wide
        empty={<Empty title="No event matches">Clear a filter to see more.</Empty>}
      />
    </div>
  );
}
