/** The items for which `test` gives a truthy value. All are tested at once. */
export async function filterAsync<Item>(
  items: readonly Item[],
  test: (item: Item) => Promise<unknown>,
): Promise<Item[]> {
  const results = await Promise.all(items.map(test));
  return items.filter((_, index) => results[index]);
}

/** `Map.groupBy`, which Node 20 lacks. The groups are in the order in which each key first appears. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyFor: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyFor(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function groupsOf<Item>(items: Iterable<Item>, keyFor: (item: Item) => string): [Item, ...Item[]][] {
  return [...groupBy(items, keyFor).values()];
}
