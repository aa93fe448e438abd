/** A list that outlives the test file: the next file of the same Jest worker finds it as it was left. */
export function keptList<Item>(name: string): Item[] {
  // environment.js hands every file the same object. The benchmarks run outside Jest.
  const lists = ((globalThis as any).keptAcrossFiles ??= {});
  return (lists[name] ??= []);
}
