import { parseImage } from '../../../core/image.js';
import { containersOf, podTemplateOf, type Manifest, type Typed } from '../../../core/manifest.js';
import { selects } from '../../../core/selectors.js';
import { qualified } from '../../../core/text.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import type { Pod } from '../../kube/pods.js';
import { failedPulls, PENDING, type FailedPull, type PullFault } from '../../kube/pulls.js';
import type { Explained } from '../problems.js';

const REMEDIES: Readonly<Record<PullFault, string>> = {
  missing: 'Fill the mirror with `cdk8s-knative mirror`, or correct registry.images or registry.mirrors.',
  login:
    "Create a pull secret in the pod's namespace, and name it in registry.pullSecrets or, for an app, in its ServiceAccount. Some registries also answer so for an image that they lack.",
  trust: "Make each node's container runtime trust the registry.",
  name: 'Correct the name, or add a rule for its registry to registry.mirrors.',
  passing: 'Let the nodes reach the registry, or add a rule for it to registry.mirrors.',
};

export function pullProblem({ image, cause, fault }: FailedPull, owner: string): Explained {
  return {
    cause: `cannot pull from ${parseImage(image)?.registry ?? 'the registry'}: ${cause}`,
    subject: image,
    owner,
    isLasting: fault !== 'passing',
    remedy: REMEDIES[fault],
  };
}

/** The pods of these workloads that have not started. */
export async function pendingPodsOf(
  cluster: Cluster,
  workloads: readonly Manifest[],
): Promise<{ workload: Manifest; pods: Pod[] }[]> {
  const withPods = workloads.filter(podTemplateOf);
  const namespaces = new Set(withPods.map(({ metadata }) => metadata.namespace));
  const lists = await Promise.all(
    [...namespaces].map((namespace) =>
      ignoring(ANY_FAILURE, cluster.list('Pod', { namespace, fieldSelector: PENDING })),
    ),
  );
  const pending = lists.flatMap((list) => list ?? []);
  return withPods.map((workload) => ({
    workload,
    pods: pending.filter(
      ({ metadata }) =>
        metadata.namespace === workload.metadata.namespace &&
        selects((workload as Typed<'Deployment'>).spec?.selector, metadata.labels),
    ),
  }));
}

/** The images that these workloads wait for. That of an earlier template is on its way out, and does not count. */
export async function pullProblems(cluster: Cluster, workloads: readonly Manifest[]): Promise<Explained[]> {
  const found = (await pendingPodsOf(cluster, workloads)).map(async ({ workload, pods }) => {
    // Admission may add a container, or fill in a placeholder for its image.
    const isCurrent = ({ container, image }: FailedPull): boolean =>
      [image, 'auto', undefined].includes(
        containersOf(workload).find(({ name }) => name === container)?.image,
      );
    const pulls = await failedPulls(cluster, pods);
    return pulls.filter(isCurrent).map((pull) => pullProblem(pull, qualified(workload)));
  });
  return (await Promise.all(found)).flat();
}
