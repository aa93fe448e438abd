import type { Typed } from '../../../core/manifest.js';
import { atLeast } from '../../../releases/version.js';
import { autoscalingResources } from './autoscaling.js';
import { imageResource } from './caching.js';
import { definitionOf } from './definition.js';
import { networkingResources } from './networking.js';
import type { Since } from './schema.js';
import { servingResources } from './serving.js';

/** Serving's CRDs at an exact release. None of them names a namespace. */
export function servingDefinitions(release: string): Typed<'CustomResourceDefinition'>[] {
  const since: Since = (version) => atLeast(release, version);
  return [
    ...servingResources(since),
    ...networkingResources(),
    ...autoscalingResources(),
    imageResource(since),
  ].map((resource) => definitionOf(resource, release));
}
