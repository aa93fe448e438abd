import { containersOf, ofKind } from '../../../core/manifest.js';
import { listed } from '../../../core/text.js';
import { knownClusterDomains } from '../../addons/common/checks.js';
import { fail, pass, warn } from '../../engine/check.js';
import { filterAsync } from '../../kube/lists.js';
import { named } from '../../kube/resources.js';
import { judgeKubernetes } from '../shared/release.js';
import type { PreflightCheck } from './context.js';

export const kubernetesVersion: PreflightCheck = {
  id: 'kubernetes-version',
  about: "Kubernetes meets the release's minimum.",
  run: ({ versions, settings, objects }) => {
    const controller = named(ofKind(objects, 'Deployment'), 'controller');
    const variables = controller ? containersOf(controller).flatMap(({ env = [] }) => env) : [];
    const lowered = /\d+\.\d+(\.[1-9]\d*)?/.exec(
      variables.find(({ name }) => name === 'KUBERNETES_MIN_VERSION')?.value ?? '',
    )?.[0];
    return judgeKubernetes(versions.server, settings.version, lowered);
  },
};

export const clusterDomain: PreflightCheck = {
  id: 'cluster-domain',
  about: "`clusterDomain` is the cluster's real domain, as CoreDNS or the kubelet's configuration has it.",
  async run({ snapshot, settings }) {
    const { all, kubelet, zones, source } = await knownClusterDomains(snapshot);
    if (!all.includes(settings.clusterDomain)) {
      return fail(
        `the cluster's domain is ${all[0]}, according to ${source}, but clusterDomain is ${settings.clusterDomain}`,
        `Set clusterDomain: ${all[0]} in the configuration.`,
      );
    }
    if (kubelet && zones.length > 0 && !(kubelet === settings.clusterDomain && zones.includes(kubelet))) {
      return warn(
        `the kubelet's configuration names the domain ${kubelet}, CoreDNS serves ${listed(zones)}, and clusterDomain is ${settings.clusterDomain}`,
        "Make all three agree. Knative takes the kubelet's, from each pod's resolv.conf.",
      );
    }
    return pass(`the cluster's domain is ${settings.clusterDomain}, according to ${source}`);
  },
};

const OPENSHIFT_GROUPS = ['security.openshift.io', 'config.openshift.io', 'route.openshift.io'];

export const openShift: PreflightCheck = {
  id: 'platform',
  about: '`platform` says `openshift` on OpenShift, and nowhere else.',
  async run({ snapshot, settings }) {
    const groups = await filterAsync(OPENSHIFT_GROUPS, (group) => snapshot.serves(group));
    if (groups.length > 0 && settings.platform !== 'openshift') {
      return warn(
        `this looks like OpenShift (it serves ${listed(groups)}), which refuses pods with fixed user ids, such as the gateway's`,
        'Set platform: openshift in the configuration.',
      );
    }
    if (groups.length === 0 && settings.platform === 'openshift') {
      return warn(
        "platform is openshift, but the cluster serves none of OpenShift's APIs",
        'Check the context, or remove platform from the configuration.',
      );
    }
    return pass(`the cluster fits platform: ${settings.platform}`);
  },
};
