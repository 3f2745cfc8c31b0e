import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { DEFAULT_COMMANDS, Lookup } from '../../shared/contract/stages.ts';
import { api } from '../engine/client.ts';
import { Select } from '../ui/controls.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { setParams, useRoute } from '../ui/route.ts';
import { selectQuery } from './results-stage.tsx';

const LOOKUPS: Record<Lookup, [title: string, inSnowflake: string]> = {
  last: ['Last run', 'SYSTEM$DBT_GET_LAST_RUN_TARGET'],
  'last-successful': ['Last successful run', 'SYSTEM$DBT_GET_LAST_SUCCESSFUL_RUN_TARGET'],
  'last-failed': ['Last failed run', 'SYSTEM$DBT_GET_LAST_FAILED_RUN_TARGET'],
};

export function LookupBar({ projectId }: { projectId: string }) {
  const { params } = useRoute();
  const { commands, targetPath } = params;
  const lookup = Lookup.catch('last').parse(params.lookup);
  const input = { lookup, project: projectId, commands, targetPath };
  const { data, error } = useQuery(
    api.stages.locate.queryOptions({ input, placeholderData: keepPreviousData }),
  );
  const found = data?.run?.runId;
  useEffect(() => {
    if (found) selectQuery(projectId, found);
  }, [projectId, found]);

  const field = (name: 'commands' | 'targetPath', label: string, placeholder: string) => (
    <label className="row soft">
      {label}
      <input
        className={`field mono stages-${name}`}
        placeholder={placeholder}
        spellCheck={false}
        value={params[name] ?? ''}
        onChange={(event) => setParams({ [name]: event.target.value })}
      />
    </label>
  );
  return (
    <section className="stages-lookup" aria-label="Locate the last run">
      <div className="row wrap">
        <Select
          label="Lookup"
          value={lookup}
          options={Lookup.options.map((option) => [option, LOOKUPS[option][0]])}
          onChange={(lookup) => setParams({ lookup })}
        />
        {field('commands', 'Commands', DEFAULT_COMMANDS)}
        {field('targetPath', 'Target path', 'any')}
        <span className="soft small">
          As <code className="small">{LOOKUPS[lookup][1]}</code>, with no 7-day limit
        </span>
      </div>
      <div role="status">
        <div className="row stages-answer">
          {error ? (
            error.message
          ) : data?.location ? (
            <>
              <code className="clip">{data.location}</code>
              <CopyButton title="Copy the answer" text={data.location} />
            </>
          ) : (
            data &&
            'NULL: no finished execution of these commands has anything in target/. Deploys do not count.'
          )}
        </div>
        {!error && <p className="soft small">{data?.notes.join(' ')}</p>}
      </div>
    </section>
  );
}
