import {
  findKeys,
  FLAG,
  isOpenEnded,
  keysOf,
  shortName,
  type Catalog,
  type ConfigKey,
} from '../../releases/config-keys/index.js';
import { ofKind, type Manifest, type Typed } from '../manifest.js';

/**
 * The catalog of a release that comes from its files. Each ConfigMap among `objects` has the keys that it sets or shows
 * in `_example`, and those that no example ever shows. A key keeps the type that `base` gives it.
 */
export function withOwnKeys(base: Catalog, objects: readonly Manifest[], version: string): Catalog {
  const configMaps = new Map(base.configMaps);
  for (const configMap of ofKind(objects, 'ConfigMap')) {
    const name = shortName(configMap.metadata.name);
    const shown = keysShownBy(configMap);
    const expected = keysOf(name, version, base);
    const isRead = (entry: ConfigKey): boolean =>
      isOpenEnded(entry) || entry.unlisted === true || shown.has(entry.name) || shown.has(entry.alias ?? '');
    // The keys of other releases stay, so that an error can say when they came or went.
    const kept = keysOf(name, undefined, base).filter((entry) => !expected.includes(entry) || isRead(entry));
    const added = [...shown]
      .filter(([key]) => findKeys(name, key, version, base).length === 0)
      .map(([key, value]): ConfigKey => {
        const isFlag = name === 'features' && /^["']?(enabled|disabled|allowed)["']?$/i.test(value);
        return { name: key, type: isFlag ? FLAG : { kind: 'text' } };
      });
    configMaps.set(name, [...kept, ...added]);
  }
  return { ...base, configMaps };
}

/** An example may repeat a key or hold prose, so it is not read as YAML. */
function keysShownBy({
  data: { _example: example = '', ...data } = {},
}: Typed<'ConfigMap'>): Map<string, string> {
  const shown = [...example.matchAll(/^([\w.-]+):(.*)/gm)].map(
    ([, key = '', value = '']) => [key, value.trim()] as const,
  );
  return new Map([...shown, ...Object.entries(data)]);
}
