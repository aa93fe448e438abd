import type { Manifest, WebhookConfiguration } from '../../core/manifest.js';
import { componentOf } from '../../core/markers.js';
import { thirdPartyNamed } from '../../releases/third-parties/index.js';

/** True for a configuration of Serving or its networking layers, but not for one of Eventing. */
export function isServingWebhook({ metadata }: Manifest): boolean {
  return /\.(serving|networking\.internal)\.knative\.dev$/.test(metadata.name);
}

/** False for one that may stay without rules, or is never called. */
export function isAwaited(configuration: WebhookConfiguration): boolean {
  return !thirdPartyNamed(componentOf(configuration))?.idleWebhooks?.test(configuration.metadata.name);
}
