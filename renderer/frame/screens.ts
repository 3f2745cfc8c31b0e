import { Database, History, Library, ListVideo, type LucideIcon } from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import { RunsScreen } from '../runs/runs-screen.tsx';

interface Screen {
  /** The first step of its routes; the screen reads the rest with `useRoute`. */
  step: string;
  title: string;
  icon: LucideIcon;
  View: ComponentType;
}

/** The rail, top to bottom. All but the first screen load when they are first opened. */
export const SCREENS: Screen[] = [
  { step: 'runs', title: 'Runs', icon: ListVideo, View: RunsScreen },
  {
    step: 'snapshots',
    title: 'Snapshots',
    icon: History,
    View: lazy(() => import('../workbench/snapshots-screen.tsx')),
  },
  { step: 'sql', title: 'SQL', icon: Database, View: lazy(() => import('../sql-console/sql-screen.tsx')) },
  {
    step: 'library',
    title: 'Library',
    icon: Library,
    View: lazy(() => import('../library/library-screen.tsx')),
  },
];
