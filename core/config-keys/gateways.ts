import type { NamespacedName } from '../../releases/types.js';
import { yamlIn } from '../embedded-yaml.js';
import { isRecord } from '../manifest.js';

export interface IstioGatewayEntry {
  readonly side: 'external' | 'local';
  readonly service: NamespacedName;
  /** It takes the Services that no selector gives to another. */
  readonly isDefault: boolean;
}

/** The entries of a key that holds a list in YAML. */
export function listedIn(text: string): Record<string, unknown>[] {
  const list = yamlIn(text);
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

/** The gateways that a key of config-istio names, in either of its forms. */
export function istioGatewaysIn(key: string, text: string): IstioGatewayEntry[] {
  const isList = /^(external|local)-gateways$/.test(key);
  if (!isList && !/^(local-)?gateway\./.test(key)) return [];
  const side = key.startsWith('local-') ? 'local' : 'external';
  const entries: Record<string, unknown>[] = isList ? listedIn(text) : [{ service: text }];
  return entries.flatMap(({ service, labelSelector }) => {
    const [name, namespace] = String(service).trim().split('.');
    return name && namespace ? [{ side, service: { name, namespace }, isDefault: !labelSelector }] : [];
  });
}
