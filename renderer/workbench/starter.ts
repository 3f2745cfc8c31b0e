import starterText from '../../fixtures/snapshots/starter.yml?raw';
import type { Scenario } from '../../shared/snapshots/scenario.ts';

export async function loadStarter(): Promise<Scenario> {
  const { parseScenario } = await import('../../shared/snapshots/scenario-text.ts');
  return parseScenario(starterText, 'starter.yml');
}
