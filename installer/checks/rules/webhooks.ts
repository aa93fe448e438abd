import { listed, counted } from '../../../core/text.js';
import { valueAt } from '../../../core/field-path.js';
import { groupOf, keyOf, ofKind, type Manifest, type WebhookConfiguration } from '../../../core/manifest.js';
import { componentOf, MANAGER } from '../../../core/markers.js';
import { selects } from '../../../core/selectors.js';
import type { Rule, Subject } from '../../addons/common/subject.js';
import { fail, pass, warn } from '../../engine/check.js';
import { CORE_WORKLOADS } from '../../knative/discover.js';
import { slashName } from '../../knative/gateways.js';
import { deleteOrphans } from '../../knative/leftovers.js';
import { isServingWebhook, webhookNamedIn } from '../../knative/webhooks.js';
import { probeFor } from '../../knative/stages/probes.js';
import { failureOf } from '../../kube/api-error.js';
import { named, pluralOf, refTo, RESOURCES } from '../../kube/resources.js';
import {
  listWebhookConfigurations,
  webhooksOf,
  type AdmissionRule,
  type Webhook,
} from '../../kube/webhooks.js';
import { applyObject } from '../../kube/write.js';
import { readyEndpoints } from '../shared/endpoints.js';

/** Someone else's webhook without whose answer some of our objects cannot be written. */
interface Gate {
  readonly configuration: WebhookConfiguration;
  readonly webhook: Webhook;
  readonly objects: readonly Manifest[];
}

export const blockingWebhooks: Rule = {
  id: 'blocking-webhooks',
  about: "No other webhook, such as one of a removed Eventing, is down and blocks the install's objects.",
  async run(subject) {
    const gates = await gatesOf(subject);
    const errors = await dryRunErrors(subject, gates);
    const judged = gates.map(async (gate) => {
      const error = errors.find((text) => webhookNamedIn(text) === gate.webhook.name);
      const state = await backendState(subject, gate.webhook);
      return (error ?? state) ? [{ ...gate, error, state }] : [];
    });
    const down = (await Promise.all(judged)).flat();
    if (down.length === 0) return pass(`none of ${counted(gates.length, 'other webhook')} is down`);

    const orphans = down.filter(({ state }) => state === GONE);
    const kinds = down.flatMap(({ objects }) => objects.map(({ kind }) => kind));

    // Pods that are not Ready may be back before they are needed.
    const isCertain = down.some(
      ({ error, state, webhook }) => error ?? (state === GONE && !valueAt(webhook, ['matchConditions'])),
    );
    return (isCertain ? fail : warn)(
      `the webhook ${listed(down.map(({ webhook }) => webhook.name))} cannot be called, which blocks each ${listed(kinds)} that it should admit`,
      [
        orphans.length > 0 &&
          `Install again what it belongs to, or delete the leftover: ${deleteOrphans(orphans)}`,
        orphans.length < down.length && "Mend the webhook's pods, or the API server's way to them.",
      ]
        .filter(Boolean)
        .reverse()
        .join(' '),
      {
        workloads: kinds.includes('Deployment')
          ? CORE_WORKLOADS.map((name) => `${subject.knative?.namespace}/${name}`)
          : [],
        evidence: down.flatMap(({ configuration, webhook, state, error }) => {
          const { service } = webhook.clientConfig;
          return [
            `${configuration.kind} ${configuration.metadata.name} calls ${service ? `the Service ${slashName(service)}` : 'a URL'}${state ? `, which ${state}` : ''}`,
            ...(error ? [error] : []),
          ];
        }),
      },
    );
  },
};

async function gatesOf(subject: Subject): Promise<Gate[]> {
  const { snapshot, planned } = subject;
  const candidates = (await listWebhookConfigurations(snapshot))
    .filter((configuration) => !isServingWebhook(configuration) && !isMendedByApply(subject, configuration))
    .flatMap((configuration) => webhooksOf(configuration).map((webhook) => ({ configuration, webhook })))
    .filter(
      ({ webhook: { failurePolicy, rules, clientConfig } }) =>
        failurePolicy !== 'Ignore' &&
        rules?.length &&
        !(clientConfig.service && subject.isJudgedElsewhere(refTo('Service', clientConfig.service))),
    );
  if (candidates.length === 0) return [];
  const namespaces = [...ofKind(planned ?? [], 'Namespace'), ...(await snapshot.list('Namespace'))];
  const labelsOf = (name: string): Record<string, string> => ({
    'kubernetes.io/metadata.name': name,
    ...named(namespaces, name)?.metadata.labels,
  });
  const written = planned ?? usualWrites(subject);
  return candidates.flatMap(({ configuration, webhook }) => {
    const objects = written.filter((object) => {
      const home = object.kind === 'Namespace' ? object.metadata.name : object.metadata.namespace;
      return (
        (webhook.rules as AdmissionRule[]).some((rule) => covers(rule, object)) &&
        selects(webhook.objectSelector, object.metadata.labels) &&
        (home === undefined || selects(webhook.namespaceSelector, labelsOf(home)))
      );
    });
    return objects.length > 0 ? { configuration, webhook, objects } : [];
  });
}

/** An apply replaces or prunes the install's own. */
function isMendedByApply({ planned }: Subject, configuration: Manifest): boolean {
  return (
    planned !== undefined &&
    (componentOf(configuration) !== undefined ||
      planned.some((object) => keyOf(object) === keyOf(configuration)))
  );
}

/** What a running Knative and its users need to write. */
function usualWrites({ workloads, knative }: Subject): Manifest[] {
  const samples = (['Deployment', 'Pod', 'ConfigMap', 'Service', 'Service.knative'] as const).flatMap(
    (kind) =>
      [knative?.namespace ?? 'default', 'default'].map((namespace) => ({
        ...refTo(kind, { name: MANAGER, namespace }),
      })),
  );
  return [...workloads, ...samples];
}

function covers({ apiGroups, resources, operations }: AdmissionRule, object: Manifest): boolean {
  const has = (list: readonly string[] | undefined, wanted: string): boolean =>
    list?.some((entry) => [wanted, '*'].includes(entry.replace(/\/\*$/, ''))) ?? false;
  return (
    has(apiGroups, groupOf(object)) && has(resources, pluralOf(object.kind)) && has(operations, 'CREATE')
  );
}

const GONE = 'does not exist';

async function backendState(
  { snapshot }: Subject,
  { clientConfig: { service } }: Webhook,
): Promise<string | undefined> {
  if (!service) return undefined;
  const live = named(await snapshot.within(service.namespace, 'Service'), service.name);
  if (!live) return GONE;
  const isDown = live.spec?.type !== 'ExternalName' && (await readyEndpoints(snapshot, service)) === 0;
  return isDown ? 'has no Ready pod' : undefined;
}

/** Only the API server knows whether it gets through. Without the right to a dry run, the Services alone are judged. */
async function dryRunErrors({ snapshot }: Subject, gates: readonly Gate[]): Promise<string[]> {
  const runs = (['Deployment', 'ConfigMap'] as const).map(async (kind) => {
    const gate = gates.find(({ objects }) => objects.some((object) => object.kind === kind));
    const { namespace: home, labels: matchLabels } =
      gate?.objects.find((object) => object.kind === kind)?.metadata ?? {};
    if (!gate || !home) return [];
    const namespace = (await snapshot.mayHave(home)) ? home : 'default';
    const rules = [{ apiGroups: [groupOf(RESOURCES[kind])], resources: [RESOURCES[kind].plural] }];
    const probe = probeFor({ ...gate.webhook, rules, objectSelector: { matchLabels } }, namespace);
    const failure = probe && (await failureOf(applyObject(snapshot.cluster, probe, { dryRun: true })));
    return failure ? [failure.detail.replace(/^Internal error occurred: /, '')] : [];
  });
  return (await Promise.all(runs)).flat();
}
