import { parseImage } from '../../../../core/image.js';
import { containersOf, isRecord, ofKind, type Manifest, type Typed } from '../../../../core/manifest.js';
import { VERSION_LABEL } from '../../../../core/markers.js';
import type { KeyPath } from '../../../../core/problem.js';
import { parseYaml } from '../../../../core/yaml.js';
import {
  INJECTION_LABEL,
  ISTIO,
  ISTIO_GATEWAY,
  ISTIO_GATEWAY_SELECTOR,
  ISTIOD,
  REVISION_LABEL,
} from '../../../../releases/third-parties/istio.js';
import type { Requirements } from '../../../base/edit/resources.js';

/** The label that gets a namespace's pods their sidecars. */
export function injectionLabels(revision: string | undefined): Record<string, string> {
  return revision ? { [REVISION_LABEL]: revision } : { [INJECTION_LABEL]: 'enabled' };
}

/** Where Istio's settings stand in a configuration. */
export const istioPath = (...keys: KeyPath): KeyPath => [...ISTIO.configKey, ...keys];

export const GATEWAY_LABELS = { app: ISTIO_GATEWAY, ...ISTIO_GATEWAY_SELECTOR } as const;

/** What Istio's charts give a sidecar, and a gateway too. */
export const PROXY_RESOURCES = {
  requests: { cpu: '100m', memory: '128Mi' },
  limits: { cpu: '2000m', memory: '1024Mi' },
} as const;

/** The Helm values that istiod renders sidecars from, as far as we read or write them. */
export interface IstioValues {
  global?: GlobalValues;
}

export interface GlobalValues {
  hub?: string;
  tag?: string | number;
  variant?: string;
  platform?: string;
  imagePullSecrets?: string[];
  proxy?: { image?: string; clusterDomain?: string; resources?: Requirements };
  proxy_init?: { image?: string };
}

// A revision adds its name to each ConfigMap's.
const named = (objects: readonly Manifest[], name: string): Typed<'ConfigMap'>[] =>
  ofKind(objects, 'ConfigMap').filter(({ metadata }) => `${metadata.name}-`.startsWith(`${name}-`));

export function injectorsOf(objects: readonly Manifest[]): Typed<'ConfigMap'>[] {
  return named(objects, 'istio-sidecar-injector');
}

/** Undefined when the objects hold no injector. */
export function globalValuesOf(objects: readonly Manifest[]): GlobalValues | undefined {
  const [injector] = injectorsOf(objects);
  return injector && (readMap(injector, 'values') as IstioValues | undefined)?.global;
}

export function meshConfigOf(objects: readonly Manifest[]): Record<string, unknown> | undefined {
  const holder = named(objects, 'istio').find(({ data }) => data?.mesh !== undefined);
  return holder && readMap(holder, 'mesh');
}

/** Edits the injector's values, and the copies that newer Istios keep for tools. What stays equal keeps its bytes. */
export function editGlobalValues(objects: readonly Manifest[], edit: (global: GlobalValues) => void): void {
  const injectors = injectorsOf(objects);
  if (injectors.length === 0) return;
  for (const configMap of [...injectors, ...named(objects, 'values')]) {
    for (const key of ['values', 'merged-values', 'original-values']) {
      const values = readMap(configMap, key) as IstioValues | undefined;
      if (!values) continue;
      values.global ??= {};
      const before = JSON.stringify(values);
      edit(values.global);
      if (JSON.stringify(values) === before) continue;
      (configMap.data ??= {})[key] = JSON.stringify(values, undefined, 2);
    }
  }
}

function readMap({ metadata, data }: Typed<'ConfigMap'>, key: string): Record<string, unknown> | undefined {
  const [value] = parseYaml(data?.[key] ?? '', `"${key}" of the ConfigMap ${metadata.name}`);
  return isRecord(value) ? value : undefined;
}

export function istiodOf(objects: readonly Manifest[]): Typed<'Deployment'> | undefined {
  return ofKind(objects, 'Deployment').find(
    ({ metadata }) => metadata.name === ISTIOD || metadata.labels?.app === ISTIOD,
  );
}

/** The version of Istio in a manifest, such as `1.29.2`. Undefined when nothing in it tells. */
export function istioVersionOf(objects: readonly Manifest[]): string | undefined {
  const istiod = istiodOf(objects);
  const candidates = [
    istiod && parseImage(containersOf(istiod)[0]?.image ?? '')?.tag,
    globalValuesOf(objects)?.tag,
    istiod?.metadata.labels?.[VERSION_LABEL],
  ];
  return candidates.map((text) => /^v?(\d+\.\d+\.\d+)/.exec(String(text))?.[1]).find(Boolean);
}
