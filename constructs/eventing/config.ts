import type { EventingConfig } from '../../config/types.js';
import { ofKind, type Manifest, type Typed } from '../../core/manifest.js';
import type { Problem } from '../../core/problem.js';
import { suggest } from '../../core/suggest.js';
import { configMapName } from '../base/edit/config-maps.js';

type ConfigMap = Typed<'ConfigMap'>;
type Complaint = Omit<Problem, 'path'>;

const PATH = ['eventing', 'config'];

/** Keys that Eventing reads although no release's ConfigMap names them. */
const UNNAMED_KEYS: Readonly<Record<string, RegExp>> = {
  'config-logging': /^loglevel\../,
  'config-kreference-mapping': /^[^_]/,
  'config-features':
    /^(apiserversources-nodeselector-.+|oidc-discovery-base-url|requestreply-default-timeout)$/,
};

const SWITCH = ['enabled', 'disabled', 'allowed'];

/** The values of the feature flags that are more than a switch. */
const FLAG_VALUES: Readonly<Record<string, readonly string[]>> = {
  'transport-encryption': ['disabled', 'permissive', 'strict'],
  'default-authorization-mode': ['allow-all', 'deny-all', 'allow-same-namespace'],
};

/** Sets the keys in the release's ConfigMaps, in place. Returns those that the release does not name. */
export function configure(objects: readonly Manifest[], config: EventingConfig['config'] = {}): Problem[] {
  const configMaps = ofKind(objects, 'ConfigMap');
  const names = configMaps.map(({ metadata }) => metadata.name.replace(/^config-/, '')).sort();
  const given = new Map<ConfigMap, string>();
  return Object.entries(config).flatMap(([name, keys]): Problem[] => {
    const path = [...PATH, name];
    const configMap = configMaps.find(({ metadata }) => [name, configMapName(name)].includes(metadata.name));
    if (!configMap) {
      const remedy = suggest(name.replace(/^config-/, ''), names);
      return [{ path, message: `this release of Eventing has no ConfigMap ${name}`, remedy }];
    }
    if (given.has(configMap)) {
      const message = `the same ConfigMap as "${given.get(configMap)}"`;
      return [{ path, message, remedy: 'put all its keys under one of the two names' }];
    }
    given.set(configMap, name);
    const known = keysNamedBy(configMap);
    return Object.keys(keys)
      .sort()
      .flatMap((key) => {
        const value = String(keys[key]);
        const complaint = nameComplaint(configMap, key, known) ?? flagComplaint(configMap, key, value);
        if (complaint) return [{ path: [...path, key], ...complaint }];
        (configMap.data ??= {})[key] = value;
        return [];
      });
  });
}

/** Its own keys, and those of its example, which may repeat one and so is not read as YAML. */
function keysNamedBy({ data: { _example: example = '', ...data } = {} }: ConfigMap): string[] {
  return [...new Set([...Object.keys(data), ...(example.match(/^[\w.-]+(?=:)/gm) ?? [])])].sort();
}

function nameComplaint({ metadata }: ConfigMap, key: string, known: string[]): Complaint | undefined {
  if (known.includes(key) || UNNAMED_KEYS[metadata.name]?.test(key)) return undefined;
  return {
    message: `${metadata.name} of this release of Eventing does not name this key`,
    remedy: `${known.length > 0 ? suggest(key, known) : 'remove it'} (a patch can set any key)`,
  };
}

function flagComplaint({ metadata, data }: ConfigMap, key: string, value: string): Complaint | undefined {
  if (metadata.name !== 'config-features') return undefined;
  const values = FLAG_VALUES[key] ?? (SWITCH.includes(data?.[key] ?? '') ? SWITCH : undefined);
  if (!values || values.includes(value.toLowerCase())) return undefined;
  return { message: `"${value}" is not allowed`, remedy: `use one of: ${values.join(', ')}` };
}
