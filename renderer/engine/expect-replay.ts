import { useEffect } from 'react';
import { engine } from './client.ts';

/** For screens from which a replay, a lesson or a lab is one click away. */
export function useExpectReplay(): void {
  useEffect(() => void engine.replay.expect().catch(() => {}), []);
}
