import './lineage.css';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { ImageDown, X } from 'lucide-react';
import { useMemo } from 'react';
import type { Lineage } from '../../shared/contract/lineage.ts';
import type { RunDetail } from '../../shared/contract/runs.ts';
import { messageOf } from '../../shared/errors.ts';
import { isTest } from '../../shared/resource-types.ts';
import { counted, formatCount, formatStart, shortId } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { saveFile } from '../engine/files.ts';
import { GraphView } from '../graph/graph-view.tsx';
import type { NodeLook } from '../graph/view.ts';
import { Button, Select } from '../ui/controls.tsx';
import { Callout, Empty, Loaded } from '../ui/messages.tsx';
import { navigate, setParams, useRoute } from '../ui/route.ts';
import { Badge, Status } from '../ui/status.tsx';
import { NodeBar, NodeTip, pageOfNode } from './node-bar.tsx';
import { pictureOf } from './picture.ts';
import { SelectorField } from './selector-field.tsx';
import { drawingOf } from './shown.ts';

interface LineageViewProps {
  run: RunDetail;
  /** What nodes are coloured by at first: the run's own results, or each node's last status as of it. */
  colours: 'run' | 'last';
  /** What is in focus until the user chooses otherwise. */
  subject?: string;
  selected: string | undefined;
  onSelect(id: string | null): void;
}

const COLOURS = [
  ['run', 'Status in this run'],
  ['last', 'Last status'],
] as const;
const DEPTHS = [
  ['', 'Any distance'],
  ['1', '1 step'],
  ['2', '2 steps'],
  ['3', '3 steps'],
] as const;
/** As the `focus` parameter, it overrides the subject. */
const NO_FOCUS = 'none';

function Drawn({ run, lineage, subject, onSelect, ...props }: LineageViewProps & { lineage: Lineage }) {
  const { runId } = run;
  const { params } = useRoute();
  const { select: selector = '', colours = props.colours, depth, tests, alone, outsider } = params;
  const hasSelector = selector.trim() !== '';
  const focus = [params.focus ?? subject].find((id) => id && !hasSelector && lineage.ids.includes(id));
  const selection = useQuery(
    api.lineage.select.queryOptions({
      input: { runId, selector },
      enabled: hasSelector,
      placeholderData: keepPreviousData,
    }),
  );
  const last = useQuery(api.catalog.statuses.queryOptions({ input: { runId }, enabled: colours === 'last' }));
  const statuses = colours === 'last' ? last.data : lineage.statuses;
  const chosen = hasSelector ? selection.data : undefined;
  const { graph, diagram, looks, legend, statusOf } = useMemo(
    () =>
      drawingOf(lineage, statuses, {
        chosen,
        focus,
        depth: Number(depth) || undefined,
        withTests: !!tests,
        withOthers: !alone,
      }),
    [lineage, statuses, chosen, focus, depth, tests, alone],
  );
  const lookOf = (node: number) => looks[node] as NodeLook;

  const focusName = focus && lineage.names[lineage.ids.indexOf(focus)];
  const save = useMutation({
    async mutationFn() {
      const title = [
        run.project,
        focusName ? `lineage of ${focusName}` : selector.trim(),
        `${colours === 'last' ? 'last statuses as of' : 'statuses in'} run ${shortId(runId)} (${formatStart(run)})`,
      ];
      const scene = { ...diagram, parents: graph.parents, lookOf, selected: undefined };
      const key = legend.map(([status]) => status);
      saveFile(
        `lineage-${shortId(runId)}.png`,
        await pictureOf(scene, title.filter(Boolean).join(' · '), key),
      );
    },
  });

  const selected = [outsider, props.selected].find((id) => id && graph.ids.includes(id));
  const hiddenTests = chosen ? chosen.filter(isTest).length - graph.ids.filter(isTest).length : 0;
  const error = (hasSelector && selection.error) || save.error || last.error;
  const toggle = (name: string) => ({
    look: 'quiet' as const,
    onClick: () => setParams({ [name]: params[name] ? null : 1 }),
  });
  return (
    <section className="fill" aria-label="Lineage">
      <div className="toolbar lineage-tools">
        <SelectorField selector={selector} />
        {focus && (
          <>
            <Button
              icon={X}
              className="lineage-focus"
              title="Show the whole project"
              onClick={() => setParams({ focus: subject && NO_FOCUS })}
            >
              <span className="clip">Focus: {focusName}</span>
            </Button>
            <Select
              label="Distance from the focus"
              value={depth}
              options={DEPTHS}
              onChange={(depth) => setParams({ depth })}
            />
          </>
        )}
        <Button {...toggle('tests')} aria-pressed={!!tests} title="Tests that failed or warned always show">
          Tests
        </Button>
        {Object.keys(lineage.outsiders).length > 0 && (
          <Button
            {...toggle('alone')}
            aria-pressed={!alone}
            title="Projects that name the same tables; drawn dashed"
          >
            Other projects
          </Button>
        )}
        <Select
          label="Colour by"
          value={colours}
          options={COLOURS}
          onChange={(colours) => setParams({ colours })}
        />
        <Button
          look="quiet"
          icon={ImageDown}
          title="Save as an image"
          disabled={graph.ids.length === 0 || save.isPending}
          onClick={() => save.mutate()}
        />
      </div>
      {error && (
        <div className="lineage-error">
          <Callout tone="bad">{messageOf(error)}</Callout>
        </div>
      )}
      {graph.ids.length === 0 ? (
        <Empty>
          {hasSelector
            ? 'The selector matches no enabled node. Names are case-sensitive, and a source needs source:name.'
            : 'This manifest has no enabled nodes.'}
        </Empty>
      ) : (
        <GraphView
          label="Lineage graph"
          graph={graph}
          diagram={diagram}
          isLineage
          looks={() => lookOf}
          selected={selected}
          onSelect={(id) => {
            // Another project's node means nothing to the other tabs.
            const isOutsider = id !== null && id in lineage.outsiders;
            setParams({ outsider: isOutsider ? id : null });
            onSelect(isOutsider ? null : id);
          }}
          onOpen={(id) => navigate(pageOfNode(lineage, runId, id))}
          tip={(id) => <NodeTip lineage={lineage} id={id} status={statusOf(id)} />}
        />
      )}
      <div className="lineage-foot">
        <div className="row grow" aria-live="polite">
          {selected ? (
            <NodeBar
              lineage={lineage}
              id={selected}
              status={statusOf(selected)}
              runId={runId}
              isFocus={selected === focus}
            />
          ) : (
            <span className="soft clip">Click a node to trace it; double-click to open its page.</span>
          )}
        </div>
        {run.manifestRunId !== runId && <Badge tone="warn">another run's manifest</Badge>}
        <ul className="row lineage-legend" aria-label="Nodes shown">
          <li className="soft">
            {counted(graph.ids.length, 'node')}
            {hiddenTests > 0 && `, ${counted(hiddenTests, 'test')} hidden`}
          </li>
          {legend.map(([status, ids]) => (
            <li key={status} className="row">
              <Status status={status} iconOnly={selected !== undefined} /> {formatCount(ids.length)}
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}

export function LineageView(props: LineageViewProps) {
  return (
    <Loaded query={useQuery(api.lineage.graph.queryOptions({ input: { runId: props.run.runId } }))}>
      {(lineage) =>
        lineage ? (
          <Drawn lineage={lineage} {...props} />
        ) : (
          <Empty title="No manifest">
            Lineage comes from manifest.json, and the library has none for this run's project. Import the
            project's target folder, or an archive that holds it.
          </Empty>
        )
      }
    </Loaded>
  );
}
