import type { ProjectRow } from '../../shared/contract/library.ts';

/** Unrelated projects share names, so the title adds what tells this one from its namesakes. */
export function projectTitle(project: ProjectRow, all: ProjectRow[]): string {
  const name = project.name ?? project.objectName ?? 'Unknown project';
  if (project.sample) return `${name} (sample)`;
  const hasNamesake = all.some((other) => other !== project && other.name === project.name);
  return hasNamesake ? `${name} (${project.objectName ?? project.adapter ?? 'adapter unknown'})` : name;
}
