import type { KnativeConfig } from '../../../config/types.js';
import {
  containersOf,
  isKind,
  isWebhookConfiguration,
  ofKind,
  type Manifest,
  type WebhookConfiguration,
} from '../../../core/manifest.js';
import { controlledWorkload, VERSION_LABEL } from '../../../core/markers.js';
import { ISTIOD } from '../../../releases/third-parties/istio.js';
import { atLeast } from '../../../releases/version.js';
import { configMapName } from '../edit/config-maps.js';
import { isKnativeProgram, setEnvironment } from '../edit/containers.js';

const READ_AT_START: Readonly<Record<string, readonly string[]>> = {
  'config-leader-election': ['buckets'],
  'config-network': [
    'external-domain-tls',
    'cluster-local-domain-tls',
    'system-internal-tls',
    'internal-encryption',
  ],
};

/** True for the configuration whose `failurePolicy` istiod turns from Ignore to Fail once it serves. */
export function isIstioValidator(object: Manifest): boolean {
  return (
    isKind(object, 'ValidatingWebhookConfiguration') &&
    (object.webhooks ?? []).some(({ clientConfig }) => clientConfig.service?.name.startsWith(ISTIOD))
  );
}

type Webhook = NonNullable<WebhookConfiguration['webhooks']>[number];

/** The fields that a webhook of Knative's writes into its own configuration, besides the CA. */
export function selfWrittenFields({ name, rules }: Webhook): string[] {
  if (!name.endsWith('.knative.dev') || rules?.length) return [];
  return ['rules', ...(name.startsWith('config.') ? [] : ['namespaceSelector']), 'clientConfig.service.path'];
}

/** A binding's webhook chooses its selector by a variable. The others always add the same term. */
export function isBindingWebhook({ name }: Webhook): boolean {
  return /^[^.]*bindings\./.test(name);
}

/** Knative puts a term of its own before those of a patched selector, which is one field. So the engine must send it too. */
export function completeSelectors(object: Manifest): void {
  if (!isWebhookConfiguration(object)) return;
  for (const webhook of object.webhooks ?? []) {
    const selector = webhook.namespaceSelector;
    if (!selector || isBindingWebhook(webhook) || !selfWrittenFields(webhook).includes('namespaceSelector'))
      continue;
    selector.matchExpressions = [
      { key: 'webhooks.knative.dev/exclude', operator: 'DoesNotExist' },
      ...(selector.matchExpressions ?? []).filter(({ key }) => !key.includes('knative.dev')),
    ];
  }
}

/** Takes out what an engine would otherwise restore at every reconciliation. */
export function withoutControllersFields(object: Manifest): void {
  // A Job that vanishes would be created, and run, again.
  if (isKind(object, 'Job')) delete object.spec?.ttlSecondsAfterFinished;
  if (isKind(object, 'ValidatingWebhookConfiguration') && isIstioValidator(object)) {
    for (const webhook of object.webhooks ?? []) delete webhook.failurePolicy;
  }
  yieldWorkload(object);
}

/** Drops the replica count, which gives one idle pod, and keeps only the variables that the controller also writes. */
function yieldWorkload(object: Manifest): void {
  const variables = controlledWorkload(object)?.variables;
  if (!variables || !isKind(object, 'Deployment')) return;
  if (object.spec?.replicas === 0) delete object.spec.replicas;
  for (const container of containersOf(object))
    container.env &&= variables.flatMap((name) => container.env?.find((each) => each.name === name) ?? []);
}

/** True for a Deployment whose count of pods belongs to one of the objects. */
export function isAutoscaled({ metadata }: Manifest, objects: readonly Manifest[]): boolean {
  return ofKind(objects, 'HorizontalPodAutoscaler').some(
    (autoscaler) =>
      autoscaler.metadata.namespace === metadata.namespace &&
      autoscaler.spec?.scaleTargetRef.name === metadata.name,
  );
}

/** Knative's webhooks make their namespace the owner of their configurations, which Argo CD then will not prune. */
export function disableNamespaceOwnership(object: Manifest): void {
  if (!atLeast(object.metadata.labels?.[VERSION_LABEL] ?? '', '1.16')) return;
  for (const container of containersOf(object)) {
    if (!container.env?.some(({ name }) => name === 'WEBHOOK_NAME')) continue;
    setEnvironment(container, { WEBHOOK_DISABLE_NAMESPACE_OWNERSHIP: 'true' });
  }
}

/** No engine restarts a pod for a ConfigMap, so the keys that Knative reads only at start go into its pod templates. */
export function rollOnStartSettings(
  objects: readonly Manifest[],
  config: KnativeConfig['config'] = {},
): void {
  const settings = Object.entries(config).flatMap(([name, keys]) =>
    Object.entries(keys)
      .filter(([key]) => READ_AT_START[configMapName(name)]?.includes(key))
      .map(([key, value]) => `${key}=${String(value)}`),
  );
  if (settings.length === 0) return;
  for (const deployment of ofKind(objects, 'Deployment')) {
    if (!containersOf(deployment).some(isKnativeProgram) || !deployment.spec) continue;
    const metadata = (deployment.spec.template.metadata ??= {});
    metadata.annotations = {
      ...metadata.annotations,
      'cdk8s-knative/start-settings': settings.sort().join(','),
    };
  }
}
