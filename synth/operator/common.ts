import { isEmpty } from '../../core/field-path.js';
import type { CommonSpec } from './api.js';
import type { Target } from './targets.js';
import type { Translation } from './translation.js';
import { translateWorkloads } from './workloads.js';

export interface Install {
  readonly namespace: string;
  readonly targets: readonly Target[];
  /** The names of its Services, where the translation is not checked against its objects. */
  readonly services?: readonly string[];
  /** Keys of `registry.override` that the caller translates. */
  readonly otherImages?: readonly string[];
}

/** The fields that Serving and Eventing share, but for `version` and `config`. */
export function translateCommon(spec: CommonSpec, install: Install, out: Translation): void {
  const { namespace, targets } = install;
  translateRegistry(spec, install, out);
  translateWorkloads(spec, targets, out);

  for (const [index, { name, ...limit }] of (spec.podDisruptionBudgets ?? []).entries()) {
    const target = targets.find(({ budget }) => budget === name);
    if (target) out.replace(['workloads', target.key, 'disruptionBudget'], limit);
    else out.note(['podDisruptionBudgets', index], `this install has no budget named ${name}`);
  }
  for (const [index, { name, selector, ...metadata }] of (spec.services ?? []).entries()) {
    const merge = { ...(!isEmpty(metadata) && { metadata }), ...(selector && { spec: { selector } }) };
    if (install.services?.includes(name) === false)
      out.note(['services', index], `this install has no Service named ${name}`);
    else if (!isEmpty(merge)) out.patch({ kind: 'Service', name }, { merge });
  }
  if (!isEmpty(spec.namespace))
    out.patch({ kind: 'Namespace', name: namespace }, { merge: { metadata: spec.namespace } });

  if (spec.manifests?.length)
    out.note(['manifests'], "the release's own objects are used; put what these files change into patches");
  if (spec.additionalManifests?.length)
    out.note(['additionalManifests'], 'save these files, and list them under manifests');
  if (spec.clusterProfileRef) out.note(['clusterProfileRef'], 'choose that cluster with --context');
}

/** The image that the Operator's `registry` gives to something that goes by one of these names. */
export function imageFor(
  { registry }: CommonSpec,
  names: readonly string[],
  imageName: string,
): string | undefined {
  const overrides = new Map(Object.entries(registry?.override ?? {}));
  const named = names.map((name) => overrides.get(name)).find(Boolean);
  return named ?? (registry?.default?.replaceAll('${NAME}', imageName) || undefined);
}

function translateRegistry(spec: CommonSpec, { targets, otherImages = [] }: Install, out: Translation): void {
  const { override = {}, imagePullSecrets } = spec.registry ?? {};
  const used = new Set(otherImages);
  for (const { name, key, container, imageName } of targets) {
    const names = [`${name}/${container}`, container];
    out.set(['registry', 'images', key], imageFor(spec, names, imageName));
    for (const each of names) used.add(each);
  }
  for (const [variable, key] of targets.flatMap(({ imageVariables = {} }) =>
    Object.entries(imageVariables),
  )) {
    out.set(['registry', 'images', key], override[variable]);
    used.add(variable);
  }
  for (const key of Object.keys(override).filter((name) => !used.has(name)))
    out.note(['registry', 'override', key], 'this install has no container of that name');
  out.set(
    ['registry', 'pullSecrets'],
    imagePullSecrets?.map(({ name }) => name),
  );
}

/** The keys by ConfigMap, named without `config-`. Given both names of one, the Operator reads only the long one. */
export function configMapsOf(
  { config = {} }: CommonSpec,
  out: Translation,
): Map<string, Record<string, string>> {
  const configMaps = new Map<string, Record<string, string>>();
  for (const [name, { _example, ...keys }] of Object.entries(config)) {
    if (_example !== undefined) out.note(['config', name, '_example'], 'Knative reads nothing in it');
    if (Object.hasOwn(config, `config-${name}`))
      out.note(['config', name], `the Operator reads config-${name} instead`);
    else configMaps.set(name.replace(/^config-/, ''), keys);
  }
  return configMaps;
}
