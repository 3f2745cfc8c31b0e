/** Keeps the last result, as `useMemo` does, but outside any component, so that it can be worked out ahead. */
export function keepingLast<Inputs extends unknown[], Result>(work: (...inputs: Inputs) => Result) {
  let last: { inputs: Inputs; result: Result } | undefined;
  return (...inputs: Inputs): Result => {
    if (!last || inputs.some((input, at) => input !== last?.inputs[at]))
      last = { inputs, result: work(...inputs) };
    return last.result;
  };
}
