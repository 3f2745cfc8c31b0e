import { libraryState } from '../engine/library-state.ts';
import './audit.css';
import { useQuery } from '@tanstack/react-query';
import { type ComponentType, useEffect } from 'react';
import { type ProjectChoice, type Rules, scopeOf } from '../../shared/audit/scope.ts';
import { api } from '../engine/client.ts';
import { useIsImporting } from '../frame/imports.ts';
import { Button } from '../ui/controls.tsx';
import { Callout, Empty, Failure, Loaded } from '../ui/messages.tsx';
import { hrefOf, navigate, type Route, useRoute } from '../ui/route.ts';
import { createStore, useStore } from '../ui/store.ts';
import { AuditContext, useAudit } from './audit.ts';
import { ChangesView } from './changes-view.tsx';
import { CompletenessView } from './completeness-view.tsx';
import { ControlsView } from './controls-view.tsx';
import { EvidenceView } from './evidence-view.tsx';
import { FailuresView } from './failures-view.tsx';
import { IntegrityView } from './integrity-view.tsx';
import { QuestionsView } from './questions-view.tsx';
import { RemarkDialog } from './remarks.tsx';
import { ReviewView } from './review-view.tsx';
import { ScopeBar } from './scope-bar.tsx';
import { TablesView } from './tables-view.tsx';

const VIEWS = {
  questions: QuestionsView,
  completeness: CompletenessView,
  failures: FailuresView,
  changes: ChangesView,
  controls: ControlsView,
  tables: TablesView,
  integrity: IntegrityView,
  review: ReviewView,
  evidence: EvidenceView,
} satisfies Record<string, ComponentType>;
const NAMES = Object.keys(VIEWS) as (keyof typeof VIEWS)[];

/** The rail's link has no parameters, and leads back to the scope that was last shown. */
const lastParams = createStore<Route['params']>({});

/** Rules stated in a read-only library, which cannot keep them. */
const statedRules = createStore<Record<string, Rules>>({});

function Views() {
  const { href } = useAudit();
  const [, step] = useRoute().steps;
  const current = NAMES.find((name) => name === step) ?? 'questions';
  const View = VIEWS[current];
  return (
    <>
      <nav className="tabs audit-tabs" aria-label="Views of this audit">
        {NAMES.map((name) => (
          <a key={name} href={href(name)} aria-current={name === current ? 'page' : undefined}>
            {name[0]?.toUpperCase() + name.slice(1)}
          </a>
        ))}
      </nav>
      <View />
    </>
  );
}

function Audit({ projects, first }: { projects: ProjectChoice[]; first: ProjectChoice }) {
  const route = useRoute();
  const params = route.params.project ? route.params : lastParams.get();
  useEffect(() => lastParams.set(params), [params]);
  const stated = useStore(statedRules);
  const library = useStore(libraryState);
  const isImporting = useIsImporting();
  const project = projects.find(({ projectId }) => projectId === params.project) ?? first;
  const { target, from, to, zone } = project.projectId === params.project ? params : ({} as Route['params']);
  let scope: ReturnType<typeof scopeOf>;
  try {
    scope = scopeOf(project, { target, from, to, timeZone: zone });
  } catch (error) {
    return (
      <div>
        <Failure error={error} />
        <div className="padded">
          <Button onClick={() => navigate(hrefOf(['audit'], { project: project.projectId }))}>
            Start over
          </Button>
        </div>
      </div>
    );
  }
  const key = JSON.stringify([library?.folder, library?.readOnly, scope.projectId, scope.target]);
  const isPeriodOpen = isImporting && !to && project.kept.length === 0;
  return (
    <AuditContext value={{ project, isPeriodOpen, scope: { ...scope, rules: stated[key] ?? scope.rules } }}>
      <div className="fill">
        <ScopeBar
          projects={projects}
          onUnkeptRules={(rules) => statedRules.set({ ...stated, [key]: rules })}
        />
        {isImporting && (
          <Callout tone="warn">An import is still running, so these figures are not final.</Callout>
        )}
        <Views />
        <RemarkDialog />
      </div>
    </AuditContext>
  );
}

export default function AuditScreen() {
  const isImporting = useIsImporting();
  return (
    <Loaded query={useQuery(api.audit.projects.queryOptions())}>
      {(projects) =>
        projects[0] ? (
          <Audit projects={projects} first={projects[0]} />
        ) : isImporting ? (
          <Empty title="Importing">The audit opens when all the runs are in.</Empty>
        ) : (
          <Empty title="Nothing to audit yet">
            Drop the period's archived runs anywhere in this window, with an export of Snowflake's execution
            history if you have one.
          </Empty>
        )
      }
    </Loaded>
  );
}
