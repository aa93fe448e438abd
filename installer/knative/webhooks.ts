import type { Manifest, WebhookConfiguration } from '../../core/manifest.js';
import { componentOf } from '../../core/markers.js';
import { thirdPartyNamed } from '../../releases/third-parties/index.js';
import type { NamespacedName } from '../../releases/types.js';

/** True for a configuration of Serving or its networking layers, but not for one of Eventing. */
export function isServingWebhook({ metadata }: Manifest): boolean {
  return /\.(serving|networking\.internal)\.knative\.dev$/.test(metadata.name);
}

/** False for one that may stay without rules, or is never called. */
export function isAwaited(configuration: WebhookConfiguration): boolean {
  return !thirdPartyNamed(componentOf(configuration))?.idleWebhooks?.test(configuration.metadata.name);
}

/** The webhook that an error of the API server says it could not call. */
export function webhookNamedIn(error: string): string | undefined {
  return /failed calling webhook "([^"]+)"/.exec(error)?.[1];
}

/** What an error says of the webhooks behind `service`. It may be about someone else's, which was called first. */
export function classify(
  error: string,
  { namespace }: Pick<NamespacedName, 'namespace'>,
): 'answered' | 'unreachable' | 'certificate' | 'untested' {
  const called = /Post "https:\/\/[^./"]+\.([^./"]+)\.svc/.exec(error)?.[1] ?? namespace;
  if (called !== namespace || !(webhookNamedIn(error) ?? '.knative.dev').endsWith('.knative.dev'))
    return 'untested';
  if (/denied the request/.test(error)) return 'answered';
  if (!/failed calling webhook|failed to call webhook|did not end|request did not complete/.test(error))
    return 'untested';
  return /x509|tls: |unable to load root certificates/.test(error) ? 'certificate' : 'unreachable';
}

export function remedyFor(errors: string): string {
  if (/no endpoints available/.test(errors))
    return "Mend the webhook's pods: its Service has no Ready endpoint.";
  if (/address is not allowed/i.test(errors)) {
    return 'The control plane cannot reach the pod addresses of an overlay CNI. Set workloads.webhook.hostNetwork: true.';
  }
  return "Let the control plane reach the webhook's pods on TCP port 8443: open the firewall (on a private GKE cluster, add a rule) and any NetworkPolicy, and put .svc in the API server's NO_PROXY. Or set workloads.webhook.hostNetwork: true.";
}
