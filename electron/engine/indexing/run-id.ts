export const DERIVED_ID_PREFIX = 'derived-';

export const identity = (invocationId: string | null, fingerprint: string) => ({
  ownRunId: invocationId ?? DERIVED_ID_PREFIX + fingerprint.slice(0, 20),
  hasId: invocationId !== null,
});
