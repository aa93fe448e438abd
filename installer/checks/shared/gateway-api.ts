import { redact } from '../../../core/disclosure/redact.js';
import type { NamespacedName } from '../../../core/settings.js';
import { listed, qualified } from '../../../core/text.js';
import { GATEWAY_API_GROUP } from '../../../releases/providers/gateway-api.js';
import { fail, pass, type Outcome, type warn } from '../../engine/check.js';
import { slashName } from '../../knative/gateways.js';
import { conditionOf } from '../../kube/resources.js';
import type { Snapshot } from '../../kube/snapshot.js';

/** `whenUnusable` is how grave a missing Gateway is: an install can do without one, a Service cannot. */
export async function judgeGatewayApi(
  snapshot: Snapshot,
  wanted: readonly NamespacedName[],
  whenUnusable: typeof warn,
): Promise<Outcome> {
  if (!(await snapshot.serves(GATEWAY_API_GROUP))) {
    return fail(
      "Gateway API's CRDs (gateway.networking.k8s.io) are missing, and net-gateway-api cannot start without them",
      'Install the Gateway API CRDs and an implementation of it first.',
    );
  }
  const gateways = await snapshot.list('Gateway.gateway-api');
  const problems = wanted.map(slashName).flatMap((name) => {
    const gateway = gateways.find((candidate) => qualified(candidate) === name);
    if (!gateway) return [`Gateway ${name} does not exist`];
    const refusal = ['Accepted', 'Programmed']
      .map((type) => conditionOf(gateway, type))
      .find((condition) => condition?.status === 'False');
    return refusal
      ? [`Gateway ${name} is not ${refusal.type}: ${redact(refusal.message ?? '', [gateway])}`]
      : [];
  });
  if (problems.length === 0) return pass(`the Gateways ${listed(wanted.map(slashName))} are there`);
  return whenUnusable(
    `${[...new Set(problems)].join('; ')}, so no Knative Service gets Ready`,
    'Create or mend the Gateways, or name yours in ingress.gatewayApi.external and ingress.gatewayApi.local.',
    { evidence: gateways.map((gateway) => `the cluster has Gateway ${qualified(gateway)}`) },
  );
}
