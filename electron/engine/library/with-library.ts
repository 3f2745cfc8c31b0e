import { os } from '@orpc/server';
import { withItsText } from '../faults.ts';
import type { EngineContext } from '../procedure.ts';

const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value;

async function* keepingErrorText(stream: AsyncIterable<unknown>) {
  try {
    yield* stream;
  } catch (error) {
    throw withItsText(error);
  }
}

interface Options {
  /** False for the few procedures that must answer while the index is being rebuilt. */
  needsIndex: boolean;
  /** Whether a stream may start over, in the new holder, when the old one goes. */
  restartable: boolean;
}

/**
 * Gives a procedure the library if this process holds it, and otherwise has the holder run the procedure.
 * If the holder goes meanwhile, the call is made again, so such procedures must be safe to repeat.
 */
export const libraryAccess = ({ needsIndex, restartable }: Options) =>
  os.$context<EngineContext>().middleware(async ({ context, next, path, signal }, input, output) => {
    const access = await context.session.access();
    if ('library' in access) {
      const { library } = access;
      const run = async () => next({ context: { library } });
      const result = await (needsIndex ? library.read(run) : run());
      return isStream(result.output) ? { ...result, output: keepingErrorText(result.output) } : result;
    }
    const again = (error: unknown) => {
      if (!access.isLost() || signal?.aborted) throw error;
      return context.call(path, input, signal);
    };
    async function* resumed(stream: AsyncIterable<unknown>) {
      try {
        yield* stream;
      } catch (error) {
        if (!restartable) throw error;
        yield* (await again(error)) as AsyncIterable<unknown>;
      }
    }
    const result = await access.link.call(path, input, { signal, context: {} }).catch(again);
    return output(isStream(result) ? resumed(result) : result) as never;
  });

export const withLibrary = libraryAccess({ needsIndex: true, restartable: false });
