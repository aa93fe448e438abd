import { CannotRun } from './errors.js';
import { valueAt } from './field-path.js';
import { isRecord, type Typed } from './manifest.js';
import { parseYaml } from './yaml.js';

/** The YAML or JSON value in a text, or `ifBroken` when it is neither. */
export function yamlIn(text: string | undefined, ifBroken?: unknown): unknown {
  try {
    return parseYaml(text ?? '', 'a ConfigMap')[0];
  } catch (error) {
    if (error instanceof CannotRun) return ifBroken;
    throw error;
  }
}

/** The map that a ConfigMap holds as text under one key. Empty when it is absent or broken. */
export function embeddedYaml(
  configMap: Typed<'ConfigMap'> | undefined,
  key: string,
): Record<string, unknown> {
  const value = yamlIn(configMap?.data?.[key]);
  return isRecord(value) ? value : {};
}

export function textAt(value: unknown, ...path: readonly (string | number)[]): string | undefined {
  const found = valueAt(value, path);
  return typeof found === 'string' ? found : undefined;
}
