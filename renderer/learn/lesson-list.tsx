import './learn.css';
import { useQuery } from '@tanstack/react-query';
import { Braces, CircleCheck, FileUp, FolderTree, Play } from 'lucide-react';
import { groupBy } from '../../shared/group-by.ts';
import type { LessonEntry } from '../../shared/lessons/lesson.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { pickFiles } from '../engine/files.ts';
import { openFiles } from '../frame/imports.ts';
import { Button } from '../ui/controls.tsx';
import { Loaded } from '../ui/messages.tsx';
import { Prose } from '../ui/prose.tsx';
import { hrefOf } from '../ui/route.ts';
import { useStore } from '../ui/store.ts';
import { LessonMenu } from './lesson-menu.tsx';
import { progress, standingIn } from './progress.ts';
import { lessonHref } from './session.ts';

const LABS = [
  {
    step: 'jinja',
    icon: Braces,
    title: 'Jinja lab',
    about: 'Edit models, and see the parse beside the run.',
  },
  {
    step: 'external',
    icon: FolderTree,
    title: 'External table lab',
    about: 'Query files as Snowflake would.',
  },
];

function LessonRow({ lesson, number }: { lesson: LessonEntry; number: number }) {
  const { finished, isFinished, right, asked } = standingIn(useStore(progress), lesson);
  const steps = counted(lesson.stepTitles.length, 'step');
  return (
    <li className="learn-row">
      <span className="learn-number">{isFinished ? <CircleCheck aria-hidden /> : number}</span>
      <a href={lessonHref(lesson.id)}>
        <b>
          <Prose text={lesson.title} />
        </b>
        <span className="soft small">
          <Prose text={lesson.about} />
        </span>
      </a>
      <span className="soft small numeric">
        {isFinished
          ? `Done${asked > 0 ? `, ${right} of ${asked} right` : ''}`
          : finished > 0
            ? `${finished} of ${steps}`
            : steps}
      </span>
      <LessonMenu lesson={lesson} />
    </li>
  );
}

function NextLesson({ lessons }: { lessons: LessonEntry[] }) {
  const all = useStore(progress);
  const open = lessons.filter((lesson) => !standingIn(all, lesson).isFinished);
  const begun = open.find((lesson) => standingIn(all, lesson).finished > 0);
  const next = begun ?? open[0];
  if (!all) return null;
  if (!next) return <p className="status tone-good">You have finished every lesson.</p>;
  return (
    <a className="button primary" href={lessonHref(next.id)}>
      <Play aria-hidden />
      {begun ? 'Continue' : 'Start'}: {next.title.replaceAll('`', '')}
    </a>
  );
}

async function pickLesson() {
  await openFiles(await pickFiles({ title: 'Open a lesson, with any files that it names' }));
}

export function LessonList() {
  const query = useQuery(api.lessons.list.queryOptions());
  return (
    <div className="scroll">
      <header className="screen-head">
        <h1>Learn</h1>
        <p className="soft grow clip">Predict what dbt will do, run it, see why, then change something.</p>
        <Button icon={FileUp} onClick={pickLesson}>
          Open a lesson…
        </Button>
        {query.data && <NextLesson lessons={query.data} />}
      </header>
      <Loaded query={query}>
        {(lessons) => (
          <div className="learn-topics">
            {[...groupBy(lessons, ({ topic }) => topic)].map(([topic, ofTopic]) => (
              <section key={topic} aria-label={topic}>
                <h2>{topic}</h2>
                <ol className="card">
                  {ofTopic.map((lesson, place) => (
                    <LessonRow key={lesson.id} lesson={lesson} number={place + 1} />
                  ))}
                </ol>
              </section>
            ))}
            <section aria-label="Labs">
              <h2>Labs</h2>
              <ul className="card">
                {LABS.map(({ step, icon: Icon, title, about }) => (
                  <li key={step} className="learn-row">
                    <span className="learn-number">
                      <Icon aria-hidden />
                    </span>
                    <a href={hrefOf(['learn', step])}>
                      <b>{title}</b>
                      <span className="soft small">{about}</span>
                    </a>
                  </li>
                ))}
              </ul>
            </section>
          </div>
        )}
      </Loaded>
    </div>
  );
}
