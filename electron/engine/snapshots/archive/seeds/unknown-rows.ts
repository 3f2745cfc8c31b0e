/** Why a run's rows cannot be known. Backticks mark code. */
export class UnknownRows extends Error {}
