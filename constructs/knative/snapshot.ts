import { createHash } from 'node:crypto';
import type { Construct } from 'constructs';
import { groupOf, nameOf, withoutAnnotations, type Manifest } from '../../core/manifest.js';
import { PLAN_ANNOTATION, REGISTRY_ANNOTATION } from '../../core/markers.js';
import type { PlanAnnotation } from '../../core/settings.js';
import { toYaml } from '../../core/yaml.js';
import { renderedObjects } from '../base/api-object.js';

export interface SnapshotOptions {
  /**
   * The kinds whose objects are shown as one line with a digest.
   * @default ['CustomResourceDefinition']
   */
  readonly fold?: readonly string[];
}

/**
 * What an app, a chart or any construct synthesizes, as YAML that a person can review: each object under its name,
 * sorted. Any change of an object changes the text. It includes what `apply` and `upgrade` add, such as the Jobs.
 */
export function snapshotOf(scope: Construct, options: SnapshotOptions = {}): string {
  const { fold = ['CustomResourceDefinition'] } = options;
  const entries = renderedObjects(scope)
    .flatMap(withCarriedObjects)
    .map((object) => ({
      title: titleOf(object),
      body: fold.includes(object.kind) ? digestOf(object) : bodyOf(object),
    }));
  return entries
    .sort((a, b) => Number(a.title > b.title) - Number(a.title < b.title))
    .map(({ title, body }) => toYaml({ [title]: body }))
    .join('');
}

/** The plan is one long line of JSON, in which no change could be read. */
function withCarriedObjects(object: Manifest): Manifest[] {
  const plain = withoutAnnotations(object, [PLAN_ANNOTATION, REGISTRY_ANNOTATION]);
  const text = object.metadata.annotations?.[PLAN_ANNOTATION];
  if (!text) return [plain];
  const { istioOperator, borrowed, postInstall } = JSON.parse(text) as PlanAnnotation;
  return [plain, ...(istioOperator ? [istioOperator] : []), ...borrowed, ...postInstall];
}

/** A Knative Service and Kubernetes' own may share a name. */
function titleOf(object: Manifest): string {
  const isAmbiguous = object.kind === 'Service' && groupOf(object) !== '';
  return isAmbiguous ? `Knative ${nameOf(object)}` : nameOf(object);
}

function bodyOf({ kind, metadata: { name, namespace, ...metadata }, ...rest }: Manifest): object {
  const { apiVersion, ...content } = rest;
  return { apiVersion, ...(Object.keys(metadata).length > 0 && { metadata }), ...content };
}

function digestOf(object: Manifest): string {
  return `sha256:${createHash('sha256').update(JSON.stringify(object)).digest('hex').slice(0, 16)}`;
}
