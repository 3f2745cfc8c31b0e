import './catalog.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api } from '../engine/client.ts';
import { Empty, Loaded } from '../ui/messages.tsx';
import { hrefOf, useRoute } from '../ui/route.ts';
import { AsOf } from './as-of.tsx';
import { NodePage } from './node-page.tsx';
import { LastStatuses } from './parts.tsx';
import { ProjectPage } from './project-page.tsx';
import { Sidebar } from './sidebar.tsx';

const NoManifest = ({ children }: { children: string }) => (
  <Empty title="No manifest">
    <p>{children} Drop a dbt target folder, or an archive that holds one, anywhere in this window.</p>
    <a href={hrefOf(['runs'])}>Go to the runs</a>
  </Empty>
);

function Catalog({ runId }: { runId: string }) {
  const { node } = useRoute().params;
  const query = useQuery(api.runs.get.queryOptions({ input: { runId }, placeholderData: keepPreviousData }));
  const statuses = useQuery(
    api.catalog.statuses.queryOptions({
      input: { runId: query.data?.runId ?? '' },
      enabled: query.isSuccess,
    }),
  );
  return (
    <Loaded query={query}>
      {(run) => (
        <LastStatuses value={statuses.data}>
          <AsOf run={run} />
          {run.manifestRunId === null ? (
            <NoManifest>The library has no manifest.json for this run's project.</NoManifest>
          ) : (
            <div className="split">
              <Sidebar key={run.projectId} runId={run.runId} />
              {node ? (
                <NodePage key={node} run={run} uniqueId={node} isStale={query.isPlaceholderData} />
              ) : (
                <ProjectPage run={run} />
              )}
            </div>
          )}
        </LastStatuses>
      )}
    </Loaded>
  );
}

export default function CatalogScreen() {
  const { run } = useRoute().params;
  const projects = useQuery(api.catalog.projects.queryOptions({ enabled: run === undefined }));
  const runId = run ?? projects.data?.[0]?.runId;
  if (runId) return <Catalog runId={runId} />;
  return (
    <Loaded query={projects}>
      {() => <NoManifest>The catalog is made from manifest.json, and the library has none yet.</NoManifest>}
    </Loaded>
  );
}
