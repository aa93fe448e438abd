import { listed } from '../../../core/text.js';
import { API_FAILURE, detailsOf, findInLogs } from '../../addons/common/log-lines.js';
import { fail, pass, skip } from '../../engine/check.js';
import type { DoctorCheck } from './context.js';

export const apiAccess: DoctorCheck = {
  id: 'api-access',
  about: 'No system pod is down because it cannot use the API server.',
  async run(context) {
    const { seen: all, unread } = await findInLogs(context, API_FAILURE);
    const seen = all.filter(({ isPast }) => !isPast);
    if (seen.length === 0)
      return unread.length > 0 ? skip(`${listed(unread)} has no log to read`) : pass('no pod reports it');
    return fail(
      `${listed(seen.map(({ workload }) => workload))} cannot use the API server`,
      [...new Set(seen.map(({ text }) => apiRemedy(text)))].join(' '),
      detailsOf(seen),
    );
  },
};

export function apiRemedy(error: string): string {
  if (/is forbidden: User/.test(error))
    return "Its ServiceAccount lacks a right. Restore Knative's roles and bindings: `cdk8s-knative apply` does.";
  if (/Unauthorized|provide credentials/.test(error))
    return "The API server refuses its token. Restart the pod, and check its node's clock.";
  if (/proxyconnect|": (Forbidden|Proxy Authentication Required|Bad Gateway)/.test(error))
    return "It goes through a proxy. Add the API server's Service address to the pod's NO_PROXY.";
  if (/x509/.test(error))
    return "It does not trust what answers. Keep any proxy out of the way, and check kube-root-ca.crt in the pod's namespace.";
  return "Let the pod reach the Service default/kubernetes: check egress NetworkPolicies, kube-proxy and the CNI on its node, a mesh's sidecar, and NO_PROXY.";
}
