import type { JSONSchemaProps } from 'kubernetes-types/apiextensions/v1.js';
import { containersOf, isKind, isRecord, type Manifest } from '../../core/manifest.js';
import { MANAGED_BY_LABEL, VERSION_LABEL } from '../../core/markers.js';
import { parseQuantity } from '../../core/quantity.js';
import { parseYaml } from '../../core/yaml.js';

export type Side = 'official' | 'ours';

/**
 * A copy of an object with the differences that parity allows taken out; docs/releases.md lists them.
 * What we must leave out goes from the official side only, so that emitting it is a difference.
 */
export function asComparable(original: Manifest, side: Side, ingressClass: string): Manifest {
  const object = JSON.parse(JSON.stringify(original)) as Manifest;
  if (side === 'official') {
    dropExample(object);
    dropControllerFields(object);
    nameByVersion(object);
    nameIngressClass(object, ingressClass);
  } else {
    dropOurMarks(object);
  }
  dropCrdTexts(object);
  dropEmpty(object, 'data', 'rules');
  dropEmpty(object.metadata, 'labels', 'annotations');
  readQuantities(object);
  readBootstrap(object);
  return object;
}

function dropExample(object: Manifest): void {
  if (!isKind(object, 'ConfigMap')) return;
  delete object.data?._example;
  delete object.metadata.annotations?.['knative.dev/example-checksum'];
}

function dropControllerFields(object: Manifest): void {
  if (isKind(object, 'Secret')) delete object.data;
  if (isKind(object, 'ClusterRole') && object.aggregationRule) delete object.rules;
  if (isKind(object, 'MutatingWebhookConfiguration') || isKind(object, 'ValidatingWebhookConfiguration')) {
    for (const webhook of object.webhooks ?? []) {
      delete webhook.rules;
      delete webhook.clientConfig.caBundle;
    }
  }
}

function nameByVersion(object: Manifest): void {
  const { metadata } = object;
  if (!isKind(object, 'Job') || !metadata.generateName) return;
  const version = metadata.labels?.[VERSION_LABEL] ?? '';
  metadata.name = metadata.generateName + version.replaceAll('.', '-');
  delete metadata.generateName;
}

function nameIngressClass(object: Manifest, ingressClass: string): void {
  if (isKind(object, 'ConfigMap') && object.metadata.name === 'config-network') {
    object.data = { ...object.data, 'ingress-class': ingressClass };
  }
}

function dropOurMarks({ metadata: { labels = {}, annotations = {} } }: Manifest): void {
  delete labels[MANAGED_BY_LABEL];
  for (const marks of [labels, annotations]) {
    for (const key of Object.keys(marks)) if (key.startsWith('cdk8s-knative/')) delete marks[key];
  }
}

function dropCrdTexts(object: Manifest): void {
  if (!isKind(object, 'CustomResourceDefinition')) return;
  for (const version of object.spec.versions) {
    delete version.deprecationWarning;
    for (const column of version.additionalPrinterColumns ?? []) delete column.description;
    dropDescriptions(version.schema?.openAPIV3Schema);
  }
}

// By the schema's structure, because a resource may have a field that is itself called "description".
function dropDescriptions(schema: JSONSchemaProps | boolean | undefined): void {
  if (typeof schema !== 'object') return;
  delete schema.description;
  const { properties = {}, items, additionalProperties, not, allOf, anyOf, oneOf } = schema;
  const nested = [Object.values(properties), items, additionalProperties, not, allOf, anyOf, oneOf];
  for (const child of nested.flat()) dropDescriptions(child);
}

function dropEmpty<Holder extends object>(holder: Holder, ...fields: (keyof Holder)[]): void {
  for (const field of fields) {
    const value = holder[field];
    if (typeof value === 'object' && Object.keys(value ?? {}).length === 0) delete holder[field];
  }
}

function readQuantities(object: Manifest): void {
  for (const { resources } of containersOf(object)) {
    for (const amounts of [resources?.requests ?? {}, resources?.limits ?? {}]) {
      for (const [resource, amount] of Object.entries(amounts)) {
        const value = parseQuantity(amount);
        if (!Number.isNaN(value)) amounts[resource] = String(value);
      }
    }
  }
}

function readBootstrap({ kind, metadata, data }: Manifest): void {
  const file = 'envoy-bootstrap.yaml';
  if (kind !== 'ConfigMap' || metadata.name !== 'kourier-bootstrap' || !isRecord(data)) return;
  if (typeof data[file] === 'string') data[file] = parseYaml(data[file], file);
}
