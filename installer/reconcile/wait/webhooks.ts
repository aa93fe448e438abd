import type { Manifest, ObjectRef } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { KubectlError } from '../../kube/cluster.js';
import { dryRunCreate, errorLines } from '../../kube/objects.js';
import { isTransient } from '../../kube/retry.js';
import type { Session } from '../session.js';
import { isWebhookConfiguration, serversOf, type Webhook } from '../../state/webhooks.js';
import { probeFor } from './probes.js';
import { waitForRollouts } from './workloads.js';

/** Refusals that come before any webhook is called. */
const NOT_YET_ASKED = /serviceaccount .* not found|no API token found|cannot create resource|Unauthorized/i;

export interface WebhookGate {
  readonly title: string;
  /** The objects whose webhook configurations are to be proven, with their Services and Deployments. */
  readonly objects: readonly Manifest[];
  /** Where the probes are aimed. */
  readonly namespace: string;
  /** More to wait for, and more to send. */
  readonly workloads?: readonly ObjectRef[];
  readonly probes?: readonly Manifest[];
}

/** Waits until each webhook has rolled out, registered itself, and answered the dry run of a valid object. */
export async function waitForWebhooks(session: Session, gate: WebhookGate): Promise<void> {
  const { title, objects, namespace, workloads = [], probes = [] } = gate;
  // Which of Istio's many webhooks is live depends on labels, so a pod among `probes` proves the one that counts.
  const configurations = objects
    .filter(isWebhookConfiguration)
    .filter((object) => componentOf(object) !== 'istio');
  const refs = new Set([
    ...workloads,
    ...configurations.flatMap((object) => serversOf(object, objects)),
    ...configurations,
  ]);
  if (refs.size + probes.length === 0) return;

  await waitForRollouts(session, title, [...refs], () => {
    const webhooks = configurations
      .flatMap((configuration) => session.lastSeen(configuration) ?? [])
      .filter(isWebhookConfiguration)
      .flatMap((live): Webhook[] => live.webhooks ?? []);
    const samples = webhooks.flatMap((webhook) => probeFor(webhook, namespace) ?? []);
    const distinct = new Map([...samples, ...probes].map((probe) => [JSON.stringify(probe), probe]));
    return unanswered(session, [...distinct.values()], webhooks);
  });
}

async function unanswered(
  session: Session,
  probes: readonly Manifest[],
  webhooks: readonly Webhook[],
): Promise<string[]> {
  try {
    await dryRunCreate(session.cluster, probes);
    return [];
  } catch (error) {
    if (!(error instanceof KubectlError)) throw error;
    if (error.timedOut) {
      const names = webhooks.map(({ name }) => name).join(', ') || "Istio's sidecar injector";
      return [
        `a dry run got no answer in time; a firewall may lie between the API server and the webhooks ${names}`,
      ];
    }
    // A denial, by a quota or a policy, is an answer: a webhook that cannot be reached fails in other words.
    const failures = errorLines(error.stderr).filter((line) => isTransient(line) || NOT_YET_ASKED.test(line));
    if (failures.length === 0) session.progress.debug(`A dry run was turned down: ${error.stderr}`);
    return [...new Set(failures.map((line) => line.replace(/^.*?(?=failed calling webhook)/, '')))];
  }
}
