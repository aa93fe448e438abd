import type { Provider } from '../../../core/settings.js';
import { minimumKubernetes, minorsOf } from '../../../releases/index.js';
import { atLeast } from '../../../releases/version.js';
import { fail, pass, warn, type Outcome } from '../../engine/check.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { isIPv6First } from '../../kube/network.js';

const FIRST_WITH_IPV6 = '1.23';

/** `lowered` is the value of KUBERNETES_MIN_VERSION, which replaces the release's own minimum. */
export function judgeKubernetes(server: string, release: string, lowered: string | undefined): Outcome {
  const own = minimumKubernetes(release);
  if (!atLeast(server, lowered ?? own)) {
    const newest = minorsOf('serving').findLast((minor) => atLeast(server, minimumKubernetes(minor)));
    return fail(
      `Knative ${release} needs Kubernetes ${lowered ?? own} or later, and this is ${server}: its pods exit with "Version check failed"`,
      `Upgrade Kubernetes${newest ? `, or use Knative ${newest}, the newest that runs here` : ''}. At your own risk, kubernetes.minVersion lowers the minimum.`,
    );
  }
  if (atLeast(server, own))
    return pass(`Kubernetes ${server} meets the minimum of Knative ${release}, ${own}`);
  return warn(
    `Knative ${release} is made for Kubernetes ${own} or later, and starts on ${server} only because the minimum is lowered`,
    'Upgrade Kubernetes when you can.',
  );
}

export async function judgeIPv6(snapshot: Snapshot, version: string, provider?: Provider): Promise<Outcome> {
  if (!(await isIPv6First(snapshot))) return pass('Services get IPv4 addresses');
  if (atLeast(version, FIRST_WITH_IPV6))
    return pass(`Services get IPv6 addresses, which ${version} supports`);
  const parts =
    provider === 'kourier' ? "the autoscaler and Kourier's gateway assume" : 'the autoscaler assumes';
  return warn(
    `Services get IPv6 addresses, but before ${FIRST_WITH_IPV6} ${parts} IPv4`,
    `Use Knative ${FIRST_WITH_IPV6} or later, or a dual-stack cluster whose first family is IPv4.`,
  );
}
