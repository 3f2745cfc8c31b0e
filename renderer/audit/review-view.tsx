import { useQuery } from '@tanstack/react-query';
import { Dices, FileUp } from 'lucide-react';
import { useState } from 'react';
import { SAMPLE_RULE } from '../../shared/audit/method.ts';
import { SampleOf, SampleOrder, type Subject } from '../../shared/audit/review.ts';
import { checked } from '../../shared/audit/scope.ts';
import { incidentsById, reviewWords } from '../../shared/audit/words.ts';
import type { Sample } from '../../shared/contract/audit.ts';
import { formatCount } from '../../shared/words.ts';
import { api, engine } from '../engine/client.ts';
import { pickFiles } from '../engine/files.ts';
import { Button } from '../ui/controls.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Callout, Loaded } from '../ui/messages.tsx';
import { setParams, useRoute } from '../ui/route.ts';
import { useAudit, useReviews, viewOf } from './audit.ts';
import { ItemList, Panes, useSelected } from './item-list.tsx';
import { Chip, Choice, Details, Field, RunLinks } from './parts.tsx';
import { NameField, REVIEW_COLUMN, Remarks } from './remarks.tsx';
import { TicketDialog } from './ticket-dialog.tsx';

function DrawDialog({ onClose }: { onClose(): void }) {
  const { scope } = useAudit();
  const [seed] = useState(() => String(crypto.getRandomValues(new Uint32Array(1))[0]));
  const draw = async (fields: Record<string, string>) => {
    await engine.audit.draw({ scope, ...checked(SampleOrder, { ...fields, size: Number(fields.size) }) });
    setParams({ show: null, item: null });
  };
  return (
    <FormDialog title="Draw a sample" action="Draw" onClose={onClose} onSubmit={draw}>
      <p className="soft">
        The period's items are frozen in the journal with the seed. Every sample that is drawn stays on
        record.
      </p>
      <div className="audit-form">
        <Choice label="Of" name="of" options={SampleOf.options.map((of) => [of, of] as const)} />
        <Field
          label="Size (25 is usual for a daily control)"
          name="size"
          type="number"
          min={1}
          max={1000}
          required
          defaultValue={25}
        />
        <Field label="Seed" name="seed" required defaultValue={seed} />
        <NameField />
      </div>
    </FormDialog>
  );
}

function SampleFacts({ sample }: { sample: Sample }) {
  const { time } = useAudit();
  const { drawn, populationSize, of, from, to, timeZone, seed, by, at, since, drawsAgain } = sample;
  return (
    <div className="stack audit-top">
      <p>
        <strong>
          {formatCount(drawn.length)} of {formatCount(populationSize)} {of}
        </strong>{' '}
        from {from} to {to} ({timeZone}), with the seed <strong>{seed}</strong>. Drawn by {by}, {time(at)}.
      </p>
      <p className="small soft">
        {SAMPLE_RULE} {drawsAgain && 'Drawn again just now, it gave the same items.'} The population's SHA-256
        is <code className="small">{sample.populationSha256}</code>
      </p>
      {!drawsAgain && (
        <Callout tone="bad">
          The frozen population and the seed do not give these items. Verify the library under Integrity.
        </Callout>
      )}
      {since.added + since.removed > 0 && (
        <Callout tone="warn">
          The population has since gained {formatCount(since.added)} and lost {formatCount(since.removed)}.
          This sample stays as it was drawn.
        </Callout>
      )}
    </div>
  );
}

function SubjectDetail({ subject, sample }: { subject: Subject; sample: Sample | undefined }) {
  const { href } = useAudit();
  const view = viewOf(subject.id);
  // The item may lie outside the period on screen, but not outside its sample's.
  const period = sample && { from: sample.from, to: sample.to, zone: sample.timeZone };
  return (
    <>
      <h2>{subject.label}</h2>
      <Details
        details={{
          Run: subject.runId ? <RunLinks runId={subject.runId} /> : undefined,
          Details: <a href={href(view, { item: subject.id, ...period })}>Under {view}</a>,
        }}
      />
      <Remarks subject={subject} />
    </>
  );
}

function Listing({ samples }: { samples: Sample[] }) {
  const { scope, scoped, time, readOnly } = useAudit();
  const { reviews = [] } = useReviews();
  const { show = samples.at(-1)?.sampleId ?? 'entries' } = useRoute().params;
  const [isDrawing, setDrawing] = useState(false);
  const [ticketFile, setTicketFile] = useState<string>();
  const sample = samples.find(({ sampleId }) => sampleId === show);
  const incidents = useQuery(
    api.audit.incidents.queryOptions({ ...scoped, enabled: sample?.of === 'incidents' }),
  ).data;
  const current = incidentsById(incidents ?? []);
  const drawn = sample?.drawn.map((item, at) => {
    const subject = { ...current.get(item.id), ...item };
    return { ...subject, subject, rank: at + 1 };
  });
  const entries = reviews
    .map((review) => ({ id: review.reviewId, subject: review.subject, review }))
    .reverse();
  const selected = useSelected<{ id: string; subject: Subject }>(drawn ?? entries);
  const pickTickets = async () =>
    setTicketFile(
      (
        await pickFiles({
          title: 'Open a ticket export',
          extensions: ['csv', 'tsv', 'txt', 'json', 'parquet', 'xlsx'],
        })
      ).paths[0],
    );
  return (
    <Panes aside={selected && <SubjectDetail subject={selected.subject} sample={sample} />}>
      <div className="toolbar wrap audit-chips">
        {samples.map(({ sampleId, of, seed, drawn }) => (
          <Chip key={sampleId} show={sampleId} current={show} count={drawn.length}>
            Sample of {of} ({seed})
          </Chip>
        ))}
        <Chip show="entries" current={show} count={entries.length}>
          Notes, tickets and sign-offs
        </Chip>
        <span className="row audit-actions">
          <Button icon={FileUp} disabled={readOnly} onClick={pickTickets}>
            Join a ticket export
          </Button>
          <Button icon={Dices} look="primary" disabled={readOnly} onClick={() => setDrawing(true)}>
            Draw a sample
          </Button>
        </span>
      </div>
      {sample && <SampleFacts sample={sample} />}
      {drawn ? (
        <ItemList
          label="Sample"
          items={drawn}
          empty=""
          columns={[
            ['Rank', '36px', ({ rank }) => rank],
            ['Item', 'minmax(0, 1fr)', ({ label }) => label],
            REVIEW_COLUMN,
          ]}
        />
      ) : (
        <ItemList
          label="Notes, tickets and sign-offs"
          items={entries}
          empty="Nothing is recorded yet. Draw a sample, or open any run, incident or change to add a note, a ticket or a sign-off."
          columns={[
            [`Recorded (${scope.timeZone})`, '150px', ({ review }) => time(review.at)],
            ['Stated name', '120px', ({ review }) => review.by],
            [
              'Entry',
              '170px',
              ({ review }) => `${reviewWords(review)[0]}${review.withdrawn ? ' (withdrawn)' : ''}`,
            ],
            ['On', 'minmax(0, 1fr)', ({ subject }) => subject.label],
          ]}
        />
      )}
      {isDrawing && <DrawDialog onClose={() => setDrawing(false)} />}
      {ticketFile && <TicketDialog path={ticketFile} onClose={() => setTicketFile(undefined)} />}
    </Panes>
  );
}

export function ReviewView() {
  const query = useQuery(api.audit.samples.queryOptions(useAudit().scoped));
  return <Loaded query={query}>{(samples) => <Listing samples={samples} />}</Loaded>;
}
