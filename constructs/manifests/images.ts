import type { PodSpec } from 'kubernetes-types/core/v1.js';
import { valueAt } from '../../core/field-path.js';
import { groupOf, podTemplateOf, type Manifest } from '../../core/manifest.js';
import { fieldSite, type ImageRules } from '../base/customize/images.js';
import { anyPodTemplateOf } from '../base/edit/containers.js';

/** The images of the kinds that start pods, and that no other component has: Pods, CronJobs and Knative's own. */
export const OTHER_POD_IMAGES: ImageRules = {
  sites: (objects) =>
    objects
      .filter((object) => !podTemplateOf(object))
      .map(podOf)
      .flatMap((pod) => [...(pod?.initContainers ?? []), ...(pod?.containers ?? [])])
      .flatMap((container) => fieldSite(container, 'image', undefined)),
};

function podOf(object: Manifest): PodSpec | undefined {
  return groupOf(object).endsWith('.knative.dev')
    ? (valueAt(object, ['spec', 'template', 'spec']) as PodSpec | undefined)
    : anyPodTemplateOf(object)?.spec;
}
