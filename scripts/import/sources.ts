import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { servingDefinitions } from '../../constructs/serving/crds/index.js';
import { integer, open, string, type Schema } from '../../constructs/serving/crds/schema.js';
import { CannotRun } from '../../core/errors.js';
import { isRecord, ofKind, type Typed } from '../../core/manifest.js';
import { parseManifests } from '../../core/yaml.js';
import { decodeText } from '../../io/text-file.js';
import { versionsOf } from '../../releases/index.js';

type Definition = Typed<'CustomResourceDefinition'>;
type Rewrite = (schema: Schema, field: string) => Schema;

/** The API version in use, by the CRD's name. */
type Wanted = Readonly<Record<string, string>>;

const KNATIVE: Wanted = {
  'services.serving.knative.dev': 'v1',
  'domainmappings.serving.knative.dev': 'v1beta1',
  'images.caching.internal.knative.dev': 'v1alpha1',
  'certificates.networking.internal.knative.dev': 'v1alpha1',
  'clusterdomainclaims.networking.internal.knative.dev': 'v1alpha1',
};

const THIRD_PARTY: Readonly<Record<string, Wanted>> = {
  'net-istio/1.22.0/istio.yaml': {
    'gateways.networking.istio.io': 'v1beta1',
    'peerauthentications.security.istio.io': 'v1beta1',
  },
  'net-contour/1.22.0/contour.yaml': { 'tlscertificatedelegations.projectcontour.io': 'v1' },
  'cert-manager/1.18.0/cert-manager.yaml': {
    'clusterissuers.cert-manager.io': 'v1',
    'certificates.cert-manager.io': 'v1',
  },
  'eventing/1.23.0/eventing-crds.yaml': {
    'brokers.eventing.knative.dev': 'v1',
    'triggers.eventing.knative.dev': 'v1',
  },
};

/** cert-manager's fields that would add thousands of lines. They pass through with no types. */
const UNTYPED = new Set(['dns01', 'gatewayHTTPRoute', 'podTemplate', 'vault', 'venafi', 'keystores']);

/** From our own model, at the newest release, with our descriptions. */
export function knativeDefinitions(): Definition[] {
  return select(servingDefinitions(versionsOf('serving').at(-1) ?? ''), KNATIVE, withPlainScalars);
}

export function thirdPartyDefinitions(folder: string): Definition[] {
  return Object.entries(THIRD_PARTY).flatMap(([file, wanted]) => {
    const path = join(folder, file);
    if (!existsSync(path)) {
      throw new CannotRun(`${path} is missing`, `Name a folder that holds ${file}: npm run import -- FOLDER`);
    }
    const objects = parseManifests(decodeText(readFileSync(path), path), path);
    return select(ofKind(objects, 'CustomResourceDefinition'), wanted, withStructureOnly);
  });
}

/** `cdk8s import` would make users wrap each quantity and port in a class of its own. */
const withPlainScalars: Rewrite = (schema) => {
  if (!schema['x-kubernetes-int-or-string']) return schema;
  return schema.pattern ? string() : integer();
};

const withStructureOnly: Rewrite = ({ description, ...schema }, field) =>
  UNTYPED.has(field) ? open() : schema;

function select(definitions: readonly Definition[], wanted: Wanted, rewrite: Rewrite): Definition[] {
  return Object.entries(wanted).map(([name, apiVersion]) => {
    const definition = definitions.find(({ metadata }) => metadata.name === name);
    const schema = definition?.spec.versions.find((it) => it.name === apiVersion)?.schema?.openAPIV3Schema;
    if (!definition || !schema) {
      throw new CannotRun(`no CRD defines ${name} ${apiVersion}`, 'Use the official release files.');
    }
    const openAPIV3Schema = rewritten(schema, '', rewrite);
    const versions = [{ name: apiVersion, served: true, storage: true, schema: { openAPIV3Schema } }];
    return { ...definition, metadata: { name }, spec: { ...definition.spec, versions } };
  });
}

function rewritten(original: Schema, field: string, rewrite: Rewrite): Schema {
  const { properties, items, additionalProperties, ...rest } = rewrite(original, field);
  const schema: Schema = rest;
  if (isRecord(items)) schema.items = rewritten(items, '', rewrite);
  if (isRecord(additionalProperties)) {
    schema.additionalProperties = rewritten(additionalProperties, '', rewrite);
  }
  if (properties) {
    schema.properties = Object.fromEntries(
      Object.entries(properties).map(([name, child]) => [name, rewritten(child, name, rewrite)]),
    );
  }
  return schema;
}
