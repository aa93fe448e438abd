import { Refused } from '../../../core/errors.js';
import {
  configMapData,
  isKind,
  isWebhookConfiguration,
  keyOf,
  nameOf,
  ofKind,
  podTemplateOf,
  type Manifest,
  type ObjectRef,
} from '../../../core/manifest.js';
import { componentOf, isFromManifests, isThirdParty, phaseOf, VERSION_LABEL } from '../../../core/markers.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { listed } from '../../../core/text.js';
import { isSureToHave, type PublishedComponent } from '../../../releases/files/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { KOURIER_BOOTSTRAP, KOURIER_GATEWAY } from '../../../releases/providers/kourier.js';
import { SERVING_PARTS, SERVING_SERVICES, watchedConfigMaps } from '../../../releases/serving.js';
import { THIRD_PARTIES, thirdPartyNamed } from '../../../releases/third-parties/index.js';
import { isSelectedBy, sourcesOf, type Source, type Workload } from '../../kube/pods.js';
import { refTo, type ReadKind } from '../../kube/resources.js';
import { servicesOf } from '../../kube/webhooks.js';
import { CORE_WORKLOADS } from '../discover.js';
import type { InstalledObjects } from '../installed.js';

const secret = (name: string, namespace?: string): ObjectRef => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace },
});

/** Refuses a plan after which the cluster would lack a part that Knative needs. No flag waives it. */
export function lacksNeededPart(
  installation: Installation,
  { live, unread }: InstalledObjects,
  pruned: readonly Manifest[],
): Refused | undefined {
  const absent = neededElsewhere(installation);
  const neededBy = partsOf(installation).filter((object) => !isFromManifests(object));
  const used = new Set([...absent, ...neededBy.flatMap(referencesOf)].map(keyOf));
  const removed = pruned.filter((object) => used.has(keyOf(object)) || isIrreplaceable(object, installation));
  const missing = absent.filter((ref) => !live.has(keyOf(ref)) && !unread?.has(keyOf(ref)));
  const faults = [
    ...(removed.length > 0 ? [`remove ${listed(removed.map(nameOf))}`] : []),
    ...(missing.length > 0 ? [`leave out ${listed(missing.map(nameOf))}`] : []),
  ];
  if (faults.length === 0) return undefined;
  return new Refused(
    `the plan would ${faults.join(', and ')}, which Knative needs`,
    'A file is cut short, or an edit, a patch or an app has dropped too much. Restore it, or synthesize again. To remove Knative, run `cdk8s-knative uninstall`.',
  );
}

/** The needed objects that the input lacks. They may be the user's own, so the cluster must have them. */
export function neededElsewhere(installation: Installation): ObjectRef[] {
  const given = new Set(installation.objects.map(keyOf));
  const ofKnative = partsOf(installation).filter(
    (object) => !isThirdParty(componentOf(object)) && !isFromManifests(object),
  );
  const { version, ingress } = installation.settings;
  const surelyOf =
    (component: PublishedComponent, release: string) =>
    ({ kind, metadata }: ObjectRef) =>
      isSureToHave(component, release, `${kind} ${metadata.name}`);
  return [
    ...servingParts(installation).filter(surelyOf('serving', version)),
    ...ingressParts(installation).filter(surelyOf(PROVIDERS[ingress.provider].component, ingress.version)),
    ...ofKnative.flatMap(prerequisitesOf),
  ].filter((ref) => !given.has(keyOf(ref)));
}

function partsOf({ objects }: Installation): Manifest[] {
  return objects.filter((object) => phaseOf(object) !== 'apps');
}

function servingParts({ settings: { namespace, version } }: Installation): ObjectRef[] {
  return [
    ...CORE_WORKLOADS.map((name) => refTo('Deployment', { name, namespace })),
    ...SERVING_SERVICES.map((name) => refTo('Service', { name, namespace })),
    ...watchedConfigMaps(version).map((name) => refTo('ConfigMap', { name, namespace })),
    ...Object.entries(SERVING_PARTS).flatMap(([kind, names]) =>
      names.map((name) => refTo(kind as ReadKind, { name })),
    ),
  ];
}

function ingressParts(installation: Installation): ObjectRef[] {
  const { namespace, ingress } = installation.settings;
  const { controller, configMap, services } = PROVIDERS[ingress.provider];
  const parts = [
    refTo('Deployment', { name: controller, namespace }),
    refTo('ConfigMap', { name: configMap, namespace }),
  ];
  if (ingress.provider === 'istio') return [...parts, ...istioGateways(installation)];
  if (ingress.provider !== 'kourier' || !ingress.gateway) return parts;
  const besideGateway = (kind: ReadKind, name: string): ObjectRef =>
    refTo(kind, { ...ingress.gateway, name });
  return [
    ...parts,
    refTo('Service', { name: controller, namespace }),
    besideGateway('Service', ingress.gateway.name),
    besideGateway('Service', services.local.name),
    besideGateway('Deployment', KOURIER_GATEWAY),
    besideGateway('ConfigMap', KOURIER_BOOTSTRAP),
  ];
}

/** net-istio's usual Gateways, for each side on which its ConfigMap names no other. */
function istioGateways({ settings: { namespace, istio }, objects }: Installation): ObjectRef[] {
  const { configMap, services } = PROVIDERS.istio;
  const data = configMapData(objects, configMap);
  const isUsed = (side: RegExp, name: string): boolean =>
    Object.entries(data).every(([key, value]) => !side.test(key) || `${key} ${value}`.includes(name));
  const gateway = (name: string): ObjectRef => ({
    apiVersion: 'networking.istio.io/v1beta1',
    kind: 'Gateway',
    metadata: { name, namespace },
  });
  const [external, local] = ['knative-ingress-gateway', services.local.name];
  const localService = { name: local, namespace: istio?.namespace };
  return [
    ...(isUsed(/^(external-)?gateway/, external) ? [gateway(external)] : []),
    ...(isUsed(/^local-gateway/, local) ? [gateway(local)] : []),
    ...(isUsed(/^local-gateway/, `${local}.${localService.namespace}.svc`)
      ? [refTo('Service', localService)]
      : []),
  ];
}

/** What an object of Knative's cannot work without, and what nothing creates later. */
function prerequisitesOf(object: Manifest): ObjectRef[] {
  const { namespace } = object.metadata;
  if (isWebhookConfiguration(object)) {
    // A Knative webhook's Deployment and Secret are named after its Service.
    return servicesOf(object).flatMap(({ metadata }) => [
      refTo('Service', metadata),
      refTo('Deployment', metadata),
      secret(`${metadata.name}-certs`, metadata.namespace),
    ]);
  }
  if (isKind(object, 'RoleBinding') || isKind(object, 'ClusterRoleBinding')) {
    const { kind, name } = object.roleRef;
    return [kind === 'Role' ? refTo(kind, { name, namespace }) : refTo('ClusterRole', { name })];
  }
  const name = podTemplateOf(object)?.spec?.serviceAccountName ?? 'default';
  return name === 'default' ? [] : [refTo('ServiceAccount', { name, namespace })];
}

/** All that an object refers to. A Secret or ConfigMap may come later, from a controller, but must not go. */
function referencesOf(object: Manifest): ObjectRef[] {
  const { namespace } = object.metadata;
  const names = (sources: (Source | undefined)[]): string[] =>
    sources.flatMap((source) => (source?.name && !source.optional ? source.name : []));
  const pod = podTemplateOf(object)?.spec;
  const whole = [
    ...(pod?.volumes ?? []).flatMap(({ projected }) => projected?.sources ?? []),
    ...sourcesOf(pod),
  ];
  return [
    ...prerequisitesOf(object),
    ...names(whole.map((source) => source.configMap)).map((name) => refTo('ConfigMap', { name, namespace })),
    ...names(whole.map((source) => source.secret)).map((name) => secret(name, namespace)),
  ];
}

/** True for a pruned object that is needed although nothing names it, and whose work nothing takes over. */
function isIrreplaceable(object: Manifest, installation: Installation): boolean {
  if (isFromManifests(object)) return false;
  const { settings } = installation;
  const { name, namespace, labels } = object.metadata;
  const component = componentOf(object);
  const siblings = partsOf(installation).filter((other) => componentOf(other) === component);
  const thirdParty = THIRD_PARTIES.find((each) => each.name === component);
  if (thirdParty) {
    if (thirdParty.settingsIn(settings)?.install !== 'manifest' || isLeftOut(object, settings)) return false;
    const isReplaced = siblings.some(
      ({ kind, metadata }) =>
        kind === object.kind &&
        metadata.namespace === namespace &&
        labels?.app !== undefined &&
        metadata.labels?.app === labels.app,
    );
    if (isKind(object, 'Service') && settings.ingress.gateway) {
      if (keyOf(object) === keyOf(refTo('Service', settings.ingress.gateway))) return true;
    }
    const isMain =
      thirdParty.workloads.includes(name) &&
      (isKind(object, 'Service') || podTemplateOf(object) !== undefined);
    if (isMain) return !isReplaced;
  }
  // Another release may retire any of these, so only a removal within one release counts.
  const workloads = siblings.filter(
    (other): other is Workload =>
      podTemplateOf(other) !== undefined &&
      other.metadata.labels?.[VERSION_LABEL] === labels?.[VERSION_LABEL],
  );
  if (isKind(object, 'RoleBinding') || isKind(object, 'ClusterRoleBinding')) {
    const accounts = workloads.map(
      ({ metadata, spec }) => `${metadata.namespace}/${spec?.template.spec?.serviceAccountName}`,
    );
    // Another project's objects may not name their release, but its role stays with a binding that is still meant.
    const isStillMeant =
      !thirdParty ||
      siblings.some(
        ({ kind, metadata }) => kind === object.roleRef.kind && metadata.name === object.roleRef.name,
      );
    return (
      isStillMeant &&
      (object.subjects ?? []).some((subject) => accounts.includes(`${subject.namespace}/${subject.name}`))
    );
  }
  if (thirdParty || !isKind(object, 'MutatingWebhookConfiguration')) return false;
  const services = new Set(servicesOf(object).map(keyOf));
  return ofKind(siblings, 'Service').some(
    (service) =>
      services.has(keyOf(service)) &&
      workloads.some((workload) => isSelectedBy(workload, service.spec?.selector)),
  );
}

/** True for a third party's workload that the settings do without. */
export function isLeftOut(object: Manifest, settings: ResolvedSettings): boolean {
  return thirdPartyNamed(componentOf(object))?.leftOut?.(settings).includes(object.metadata.name) ?? false;
}
