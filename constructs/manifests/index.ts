import type { Construct } from 'constructs';
import type { PodSpec } from 'kubernetes-types/core/v1.js';
import type { KnativeConfig } from '../../config/types.js';
import { valueAt } from '../../core/field-path.js';
import { groupOf, nameOf, ofKind, podTemplateOf, type Manifest } from '../../core/manifest.js';
import { InvalidConfiguration } from '../../core/problem.js';
import { DEFAULT_NAMESPACE } from '../../core/settings.js';
import { Component, sharedNamespace } from '../base/component.js';
import { fieldSite, type ImageRules } from '../base/customize/images.js';
import type { Customization } from '../base/customize/props.js';
import { anyPodTemplateOf } from '../base/edit/containers.js';
import type { Feature } from '../base/feature.js';
import { EVERY_WORKLOAD } from '../base/workloads/settings.js';
import { addSolverPullSecrets, certManagerVersion } from '../tls/solver.js';
import { readEntries } from './objects.js';
import { assignPhases } from './order.js';

/** The images of the kinds that start pods, and that no other component has: Pods, CronJobs and Knative's own. */
const OTHER_POD_IMAGES: ImageRules = {
  sites: (objects) =>
    objects
      .filter((object) => !podTemplateOf(object))
      .map(podOf)
      .flatMap((pod) => [...(pod?.initContainers ?? []), ...(pod?.containers ?? [])])
      .flatMap((container) => fieldSite(container, 'image', undefined)),
};

export interface ManifestsProps extends Customization {
  /** Objects, or `List`s of them, as `Yaml.load` returns them. They are copied, never changed. */
  readonly objects: NonNullable<KnativeConfig['manifests']>;
  /**
   * The namespace of the objects that need one and name none.
   * @default knative-serving
   */
  readonly namespace?: string;
  /**
   * A namespace that would come too late, such as the one that istioctl makes. It is created if an object is in it.
   * @internal
   */
  readonly lateNamespace?: string;
  /**
   * cert-manager's release. The HTTP-01 solvers of your issuers take `registry.pullSecrets` from 1.12.
   * @default one that takes them
   */
  readonly certManagerVersion?: string;
}

/** Your own objects as a part of the install: mirrored, ordered, and pruned when they leave it. */
export class Manifests extends Component {
  constructor(scope: Construct, id: string, props: ManifestsProps) {
    const { objects, problems } = readEntries(props.objects, props.namespace ?? DEFAULT_NAMESPACE);
    if (problems.length > 0) throw new InvalidConfiguration(problems);
    const { lateNamespace: late } = props;
    const isUsed = objects.some(({ metadata }) => metadata.namespace === late);
    if (late && isUsed && !ofKind(objects, 'Namespace').some(({ metadata }) => metadata.name === late))
      objects.unshift(sharedNamespace(late));
    assignPhases(objects);
    addSolverPullSecrets(objects, props.registry?.pullSecrets, props.certManagerVersion);
    super(scope, id, 'manifests', sharedSettings(props), { objects, imageRules: OTHER_POD_IMAGES });
  }
}

/** Settings by name are left out, since a user's Deployment may be called `controller` too. */
function sharedSettings({
  registry,
  workloads,
  patches,
  gitops,
  isPartOfInstall,
}: Customization): Customization {
  const every = workloads?.[EVERY_WORKLOAD];
  return {
    registry: registry && { ...registry, images: undefined },
    workloads: every && { [EVERY_WORKLOAD]: every },
    patches,
    gitops,
    isPartOfInstall,
  };
}

export const ownManifests: Feature = {
  add(scope, { config, settings: { istio, namespace, version }, props }) {
    const { manifests = [] } = config;
    if (manifests.length === 0) return;
    const isLate =
      istio?.install === 'istioctl' && ![namespace, ...istio.injectNamespaces].includes(istio.namespace);
    new Manifests(scope, 'manifests', {
      ...props,
      objects: manifests,
      lateNamespace: isLate ? istio.namespace : undefined,
      certManagerVersion: certManagerVersion(config, version),
    });
  },
  warnings: ({ manifests = [] }, { namespace }) =>
    ofKind(readEntries(manifests, namespace).objects, 'Secret')
      .filter(({ data }) => Object.values({ ...data }).some(Boolean))
      .map(
        (secret) =>
          `The data of ${nameOf(secret)} in manifests is written to the output, and to any bundle. Keep those as private as the Secret, or create it in another way.`,
      ),
};

function podOf(object: Manifest): PodSpec | undefined {
  return groupOf(object).endsWith('.knative.dev')
    ? (valueAt(object, ['spec', 'template', 'spec']) as PodSpec | undefined)
    : anyPodTemplateOf(object)?.spec;
}
