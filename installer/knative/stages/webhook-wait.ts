import { isWebhookConfiguration, keyOf, type Manifest, type ObjectRef } from '../../../core/manifest.js';
import type { Session } from '../../engine/session.js';
import { waitForRollouts } from '../../engine/wait/workloads.js';
import { failureOf } from '../../kube/api-error.js';
import { serversOf, webhooksOf, type Webhook } from '../../kube/webhooks.js';
import { applyObject } from '../../kube/write.js';
import { isAwaited } from '../webhooks.js';
import { probeFor } from './probes.js';

/** Refusals that come before any webhook is called. */
const NOT_YET_ASKED =
  /serviceaccount .* not found|no API token found|cannot (create|patch) resource|Unauthorized/i;

export interface Probe {
  readonly object: Manifest;
  /** The webhook that is to admit it, where that is not among the gate's objects. */
  readonly webhook?: string;
  /** What the webhook should have done to it, and has not. */
  faultIn?(admitted: Manifest): string | undefined;
}

export interface WebhookGate {
  readonly title: string;
  /** The objects whose webhook configurations are to be proven, with their Services and Deployments. */
  readonly objects: readonly Manifest[];
  /** The namespace that the probes are sent to. */
  readonly namespace: string;
  /** Further workloads to wait for, and further probes to send. */
  readonly workloads?: readonly ObjectRef[];
  readonly probes?: readonly Probe[];
}

/** Waits until each webhook has rolled out, registered itself, and answered the dry run of a valid object. */
export async function waitForWebhooks(session: Session, gate: WebhookGate): Promise<void> {
  const { title, objects, namespace, workloads = [], probes = [] } = gate;
  const configurations = objects.filter(isWebhookConfiguration).filter(isAwaited);
  const refs = new Set([
    ...workloads,
    ...configurations.flatMap((object) => serversOf(object, objects)),
    ...configurations,
  ]);
  if (refs.size + probes.length === 0) return;

  await waitForRollouts(session, title, [...refs], async (live) => {
    const webhooks = configurations
      .flatMap((configuration) => live.get(keyOf(configuration)) ?? [])
      .flatMap(webhooksOf);
    const samples = webhooks.flatMap((webhook) => probeFor(webhook, namespace) ?? []);
    const distinct = new Map(
      [...samples.map((object) => ({ object })), ...probes].map((probe) => [
        JSON.stringify(probe.object),
        probe,
      ]),
    );
    const problems = await Promise.all(
      [...distinct.values()].map((probe) => unanswered(session, probe, webhooks)),
    );
    return [...new Set(problems.flat())];
  });
}

async function unanswered(
  { cluster, progress }: Session,
  probe: Probe,
  webhooks: readonly Webhook[],
): Promise<string[]> {
  // An apply needs the right to one name only. The API server also holds each POST of a new kind for two seconds.
  const sending = applyObject(cluster, probe.object, { dryRun: true });
  const failure = await failureOf(sending);
  if (!failure) {
    const fault = probe.faultIn?.(await sending);
    return fault ? [fault] : [];
  }
  if (failure.timedOut) {
    const names = webhooks.map(({ name }) => name).join(', ') || probe.webhook;
    return [
      `a dry run got no answer in time; a firewall may lie between the API server and the webhooks ${names}`,
    ];
  }
  if (failure.isTransient || NOT_YET_ASKED.test(failure.detail))
    return [failure.detail.replace(/^.*?(?=failed calling webhook)/, '')];
  // A denial, by a quota or a policy, is an answer: a webhook that cannot be reached fails in other words.
  progress.debug(`A dry run was turned down: ${failure.detail}`);
  return [];
}
