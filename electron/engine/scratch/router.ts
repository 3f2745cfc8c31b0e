import { os } from '@orpc/server';

/** What a scratch process can be asked. Other people's SQL runs here and nowhere else. */
export const scratchRouter = os.router({});
