import { useExpectReplay } from '../engine/expect-replay.ts';
import { onDemand } from '../ui/on-demand.tsx';
import { useRoute } from '../ui/route.ts';
import { useStore } from '../ui/store.ts';
import { LessonList } from './lesson-list.tsx';
import { MistakesView } from './mistakes-view.tsx';
import { faultyFiles } from './session.ts';
import { LessonStage } from './stage/lesson-stage.tsx';

const JinjaLab = onDemand(() => import('../jinja-lab/jinja-lab.tsx'));
const ExternalLab = onDemand(() => import('../external-lab/external-lab.tsx'));

export default function LearnScreen() {
  useExpectReplay();
  const [, view, id] = useRoute().steps;
  const faulty = useStore(faultyFiles);
  if (view === 'jinja') return <JinjaLab />;
  if (view === 'external') return <ExternalLab />;
  if (view === 'mistakes') return <MistakesView files={faulty} />;
  return view === 'lesson' && id ? <LessonStage id={id} /> : <LessonList />;
}
