import { isWebhookConfiguration, keyOf } from '../../../core/manifest.js';
import { COMPONENT_LABEL, componentOf, isFromManifests } from '../../../core/markers.js';
import { BINDING_WEBHOOK } from '../../../releases/third-parties/eventing.js';
import { Session } from '../../engine/session.js';
import type { ApplyPlan } from '../../knative/plan/types.js';
import { PROOF_LABEL } from '../../knative/stages/proof/job.js';
import { podsOf } from '../../kube/pods.js';
import { isReady } from '../../kube/resources.js';
import { serversOf, webhooksOf } from '../../kube/webhooks.js';
import { patchObject } from '../../kube/write.js';

/**
 * Once a binding names a Deployment or a Job, a dead binding webhook blocks every write of that kind: what comes before
 * its repair, and in older releases the repair itself. So it skips the install's objects until it runs again, when it
 * writes its own selector back. Users' workloads still need it.
 */
export async function bypassDeadBindingWebhooks(session: Session, plan: ApplyPlan): Promise<void> {
  const { objects } = plan.installation;
  const components = new Set(
    objects.flatMap((object) => (isFromManifests(object) ? [] : (componentOf(object) ?? []))),
  );
  const exemptions = [
    { key: COMPONENT_LABEL, operator: 'NotIn', values: [...components] },
    { key: PROOF_LABEL, operator: 'DoesNotExist' },
    ...plan.external.flatMap(({ label }) => (label ? [{ key: label, operator: 'DoesNotExist' }] : [])),
  ];
  for (const configuration of objects.filter(isWebhookConfiguration)) {
    const { name } = configuration.metadata;
    if (componentOf(configuration) !== 'eventing' || name !== BINDING_WEBHOOK) continue;
    const blocking = webhooksOf(plan.live.get(keyOf(configuration))).filter(({ rules }) => rules?.length);
    if (blocking.length === 0) continue;
    await session.withRetry('exempting the install from a dead webhook', async (cluster) => {
      // Judged by its pods, since the webhook may block writes to its own Deployment's status.
      for (const server of serversOf(configuration, objects)) {
        const pods = await cluster.list('Pod', { namespace: server.metadata.namespace });
        if (podsOf(server, pods).some(isReady)) return;
      }
      const webhooks = blocking.map(({ name, objectSelector }) => {
        const own = objectSelector?.matchExpressions?.filter(({ key }) =>
          exemptions.every((exemption) => exemption.key !== key),
        );
        return { name, objectSelector: { matchExpressions: [...(own ?? []), ...exemptions] } };
      });
      await patchObject(cluster, configuration, { webhooks });
      session.progress.warn(`${name} is down, so it skips the install's own workloads until it runs again`);
    });
  }
}
