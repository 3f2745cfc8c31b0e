import { useQuery } from '@tanstack/react-query';
import { objectNameOf, partsOfName, queryIdsIn } from '../../shared/snowflake-sql.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Callout } from '../ui/messages.tsx';
import { setParams, useRoute } from '../ui/route.ts';
import { Field } from './fields.tsx';
import { handSteps, IS_WINDOWS } from './hand-steps.ts';

const EXAMPLE_PROJECT = 'MY_DB.MY_SCHEMA.MY_PROJECT';
const EXAMPLE_FOLDER = IS_WINDOWS ? 'C:\\dbt-runs' : '/tmp/dbt-runs';

function useKnownObjects(): string[] {
  const { data = [] } = useQuery(api.stages.projects.queryOptions());
  return data.flatMap(({ objectName, sample }) =>
    objectName && !sample && partsOfName(objectName).length === 3 ? objectName : [],
  );
}

export function ByHand() {
  const { params } = useRoute();
  const known = useKnownObjects();
  const usualProject = known[0] ?? EXAMPLE_PROJECT;
  const parts = partsOfName(params.project?.trim() || usualProject);
  const [database = '', schema = '', name = ''] = parts.length === 3 ? parts : partsOfName(EXAMPLE_PROJECT);
  const object = { database, schema, name };
  const { data: expiring = [] } = useQuery(
    api.stages.expiring.queryOptions({ input: { objectName: objectNameOf(object) } }),
  );
  const typedIds = [...new Set(queryIdsIn(params.query ?? ''))];
  const queryIds = [typedIds, expiring].find((ids) => ids.length > 0) ?? ['<query id>'];
  const folder = params.folder?.trim().replace(/^"(.*)"$/, '$1') || EXAMPLE_FOLDER;
  const isWholePath = /^([\\/]|[a-z]:)/i.test(folder);
  const problems = [
    parts.length !== 3 && "Give the project's whole name: DATABASE.SCHEMA.NAME.",
    params.query?.trim() && typedIds.length === 0 && 'Give whole query ids, of 36 characters each.',
    !isWholePath && "Give the folder's whole path.",
  ].filter(Boolean);
  const bound = (key: string) => ({
    value: params[key] ?? '',
    onChange: ({ target }: { target: HTMLInputElement }) => setParams({ [key]: target.value }),
  });
  return (
    <div className="scroll padded">
      <div className="stack snowflake-hand">
        <p className="soft">
          Where Runback may not connect, run these yourself and drop what they give anywhere in this window.
          They change nothing in Snowflake.
        </p>
        <div className="snowflake-fields snowflake-form">
          <Field label="Project" placeholder={usualProject} list="snowflake-objects" {...bound('project')} />
          <Field
            label="Query ids"
            placeholder={
              expiring.length > 0
                ? `The ${counted(expiring.length, 'run')} of the last 14 days that the library lacks`
                : 'Paste some, or drop the history to get all that are missing'
            }
            {...bound('query')}
          />
          <Field label="Local folder" placeholder={EXAMPLE_FOLDER} {...bound('folder')} />
          <datalist id="snowflake-objects">
            {known.map((objectName) => (
              <option key={objectName} value={objectName} />
            ))}
          </datalist>
        </div>
        {problems.length > 0 && <Callout tone="warn">{problems.join(' ')}</Callout>}
        {handSteps(object, queryIds, isWholePath ? folder : EXAMPLE_FOLDER).map(({ title, words, text }) => (
          <section key={title} aria-label={title}>
            <div className="row">
              <h2 className="grow">{title}</h2>
              <CopyButton title={`Copy: ${title}`} text={text} />
            </div>
            <p className="soft">{words}</p>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
            <pre className="verbatim" tabIndex={0}>
              {text}
            </pre>
          </section>
        ))}
      </div>
    </div>
  );
}
