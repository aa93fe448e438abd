import { CannotRun } from '../../core/errors.js';
import { isRecord, type Typed } from '../../core/manifest.js';
import { parseYaml } from '../../core/yaml.js';
import type { Snapshot } from '../kube/snapshot.js';
import { valueAt } from '../../core/field-path.js';

export function systemConfigMaps(snapshot: Snapshot): Promise<Typed<'ConfigMap'>[]> {
  return snapshot.list('ConfigMap', { namespace: 'kube-system' });
}

/** The YAML or JSON value in a text, or undefined when it holds none. */
export function parsedOrNothing(text: string | undefined): unknown {
  try {
    return parseYaml(text ?? '', 'a ConfigMap')[0];
  } catch (error) {
    if (error instanceof CannotRun) return undefined;
    throw error;
  }
}

/** The map that a ConfigMap holds as text under one key. Empty when it is absent or broken. */
export function embeddedYaml(
  configMap: Typed<'ConfigMap'> | undefined,
  key: string,
): Record<string, unknown> {
  const value = parsedOrNothing(configMap?.data?.[key]);
  return isRecord(value) ? value : {};
}

export function textAt(value: unknown, ...path: readonly (string | number)[]): string | undefined {
  const found = valueAt(value, path);
  return typeof found === 'string' ? found : undefined;
}
