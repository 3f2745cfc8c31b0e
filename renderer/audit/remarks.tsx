// Notes, tickets and sign-offs on one item.

import { CircleCheck, MessageSquare, Ticket, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Remark, type Review, type Subject } from '../../shared/audit/review.ts';
import { checked, type Scope } from '../../shared/audit/scope.ts';
import { instantAt } from '../../shared/audit/time.ts';
import { approves, idsOf, reviewWords, ticketsIn } from '../../shared/audit/words.ts';
import { Refusal } from '../../shared/errors.ts';
import { engine } from '../engine/client.ts';
import { Button } from '../ui/controls.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { createStore, useStore } from '../ui/store.ts';
import { reviewerName, useAudit, useReviews } from './audit.ts';
import { Choice, Field } from './parts.tsx';

export function NameField() {
  return (
    <Field
      label="Your name"
      name="by"
      required
      defaultValue={reviewerName.get()}
      onChange={({ target }) => reviewerName.set(target.value)}
    />
  );
}

const TextField = ({ label, required = false }: { label: string; required?: boolean }) => (
  <label className="audit-field audit-wide">
    {label}
    <textarea className="field" name="text" required={required} />
  </label>
);

const FORMS: Record<Remark['type'], [title: string, fields: (timeZone: string) => ReactNode]> = {
  noted: ['Add a note', () => <TextField label="Note" required />],
  'ticket-linked': [
    'Add a ticket',
    (timeZone) => (
      <>
        <Field label="Reference" name="reference" required placeholder="CHG-1042" />
        <Field label="Title" name="title" />
        <Field label="Made by" name="author" />
        <Field label="Approved by" name="approver" />
        <Field label="Approved on" name="day" type="date" max="9999-12-31" />
        <Field label={`At (${timeZone}), if known`} name="clock" type="time" />
      </>
    ),
  ],
  'signed-off': [
    'Sign off',
    () => (
      <>
        <Choice
          wide
          label="Conclusion"
          name="conclusion"
          options={[
            ['accepted', 'Accepted'],
            ['exception', 'Exception'],
          ]}
        />
        <TextField label="Comment" />
      </>
    ),
  ],
};

function ticketIn(
  { reference, title, author, approver, day, clock }: Record<string, string>,
  timeZone: string,
) {
  if (clock && !day) throw new Refusal('Give the day of the approval as well as its time.');
  const approvedAt = day && clock ? instantAt(day, clock, timeZone) : day || null;
  return {
    reference,
    title: title || null,
    author: author || null,
    approver: approver || null,
    approvedAt,
    source: null,
  };
}

interface Draft extends Pick<Scope, 'projectId' | 'timeZone'> {
  type: Remark['type'];
  subject: Subject;
}

/** Outside the item's pane, which an import can replace while someone is typing. */
const openDraft = createStore<Draft | undefined>(undefined);

function RemarkForm({ type, subject, projectId, timeZone }: Draft) {
  const [reviewId] = useState(() => crypto.randomUUID());
  const [title, fields] = FORMS[type];
  const submit = async (typed: Record<string, string>) => {
    const remark = checked(Remark, {
      ...typed,
      type,
      reviewId,
      projectId,
      subject,
      ticket: ticketIn(typed, timeZone),
    });
    await engine.audit.remark({ remarks: [remark] });
  };
  return (
    <FormDialog title={title} action="Record" onSubmit={submit} onClose={() => openDraft.set(undefined)}>
      <p className="soft">{subject.label}</p>
      <div className="audit-form">
        {fields(timeZone)}
        <NameField />
      </div>
      <p className="small faint">
        It goes into the journal with the time. It can be withdrawn, but not erased.
      </p>
    </FormDialog>
  );
}

export function RemarkDialog() {
  const draft = useStore(openDraft);
  useEffect(() => () => openDraft.set(undefined), []);
  return draft && <RemarkForm {...draft} />;
}

function ReviewEntry({ review }: { review: Review }) {
  const { time, readOnly } = useAudit();
  const [isWithdrawing, setWithdrawing] = useState(false);
  const { reviewId, by, at, withdrawn } = review;
  const [kind, text] = reviewWords(review);
  const approvedAt = review.type === 'ticket-linked' && approves(review.ticket) && review.ticket.approvedAt;
  return (
    <li className="audit-remark">
      <div className="row">
        <strong className="grow">{withdrawn ? <s>{kind}</s> : kind}</strong>
        {!withdrawn && !readOnly && (
          <Button look="quiet" className="small" onClick={() => setWithdrawing(true)}>
            Withdraw
          </Button>
        )}
      </div>
      <p>{text}</p>
      {approvedAt && <p>Approved {approvedAt.length > 10 ? time(approvedAt) : approvedAt}</p>}
      <p className="small faint">
        {by}, {time(at)}
        {withdrawn && `. Withdrawn by ${withdrawn.by}, ${time(withdrawn.at)}`}
      </p>
      {isWithdrawing && (
        <FormDialog
          title="Withdraw this entry"
          action="Withdraw"
          dangerous
          onClose={() => setWithdrawing(false)}
          onSubmit={({ by = '' }) => engine.audit.withdraw({ reviewId, by })}
        >
          <p className="soft">It stays in the journal and in the evidence, marked as withdrawn.</p>
          <NameField />
        </FormDialog>
      )}
    </li>
  );
}

export function Remarks({ subject }: { subject: Subject }) {
  const { readOnly, scope } = useAudit();
  const reviews = useReviews().reviewsOf(idsOf(subject));
  const add = (type: Remark['type']) => () => openDraft.set({ ...scope, type, subject });
  return (
    <section className="stack audit-remarks" aria-label="Review">
      {readOnly ? (
        <p className="small faint">This library is open read-only, so nothing can be added.</p>
      ) : (
        <div className="row wrap">
          <Button icon={MessageSquare} onClick={add('noted')}>
            Add note
          </Button>
          <Button icon={Ticket} onClick={add('ticket-linked')}>
            Add ticket
          </Button>
          <Button icon={CircleCheck} onClick={add('signed-off')}>
            Sign off
          </Button>
        </div>
      )}
      <ul>
        {reviews.map((review) => (
          <ReviewEntry key={review.reviewId} review={review} />
        ))}
      </ul>
    </section>
  );
}

/** What has been written about an item, for a list's row. */
function ReviewMarks({ item }: { item: { id: string } }) {
  const reviews = useReviews()
    .reviewsOf(idsOf(item))
    .filter(({ withdrawn }) => !withdrawn);
  const conclusion = reviews
    .flatMap((review) => (review.type === 'signed-off' ? review.conclusion : []))
    .at(-1);
  return (
    <span className="row audit-marks soft">
      {conclusion === 'accepted' && (
        <CircleCheck className="status tone-good" role="img" aria-label="signed off" />
      )}
      {conclusion === 'exception' && (
        <TriangleAlert className="status tone-warn" role="img" aria-label="signed off with an exception" />
      )}
      {ticketsIn(reviews).length > 0 && <Ticket role="img" aria-label="has a ticket" />}
      {reviews.some(({ type }) => type === 'noted') && <MessageSquare role="img" aria-label="has a note" />}
    </span>
  );
}

export const REVIEW_COLUMN: [string, string, (item: { id: string }) => ReactNode] = [
  'Review',
  '56px',
  (item) => <ReviewMarks item={item} />,
];
