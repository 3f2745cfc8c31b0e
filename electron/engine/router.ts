import { procedure } from './procedure.ts';

export const router = procedure.router({});
