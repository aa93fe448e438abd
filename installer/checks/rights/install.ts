import { groupOf, ofKind, podTemplateOf, type ObjectRef, type Typed } from '../../../core/manifest.js';
import { isFromManifests, isShared, isUsersOwn, phaseOf } from '../../../core/markers.js';
import { tlsSecretOf, type Installation } from '../../../core/settings.js';
import { podReferences } from '../../addons/common/references.js';
import { ADD_ONS, unlistedWorkloads } from '../../addons/index.js';
import { LOCK, STATE_NAMESPACE } from '../../engine/lock.js';
import { usedAs, USER_KINDS } from '../../engine/use.js';
import { bothOf, gatewayServicesIn } from '../../knative/gateways.js';
import { INVENTORY } from '../../knative/inventory.js';
import { isUnwrittenSecret, surveyedRefs } from '../../knative/plan/survey.js';
import { SERVICES_CRD } from '../../knative/progress.js';
import { everyProbe, PROBE_NAME } from '../../knative/stages/probes.js';
import { hasRollout } from '../../kube/pods.js';
import { refTo } from '../../kube/resources.js';
import { logsIn, optional, rightsByName, rightsOn, type Right } from '../../kube/rights.js';
import { servingReferences } from '../rules/serving-references.js';
import { grantingRights } from './granting.js';
import { revisionRights } from './revisions.js';

const WEBHOOK_KINDS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'] as const;
const SECRETS = { apiVersion: 'v1', kind: 'Secret', plural: 'secrets' };

/** What `diff` reads. It has no dry run among it, which would take the right to write. */
export function rightsToDiff(installation: Installation): Right[] {
  const { objects } = installation;
  const refs = [INVENTORY, SERVICES_CRD, ...surveyedRefs(installation)];
  return [
    ...rightsByName(
      ['get'],
      refs.filter((ref) => !isUnwrittenSecret(ref)),
      objects,
    ),
    ...rightsOn(['list'], ['Deployment']),
    ...ADD_ONS.flatMap((addOn) => addOn.rights?.diff?.(installation) ?? []),
    ...optional([
      // Where Knative does not run, and where an autoscaler takes over a count.
      ...rightsOn(['list'], [...WEBHOOK_KINDS, 'Service.knative', 'HorizontalPodAutoscaler']),
      ...revisionRights(objects),
      // Pruning spares what owns a claim, and what is in use.
      ...homesOf(objects.filter(isUsersOwn)).flatMap((namespace) =>
        rightsOn(['list'], ['PersistentVolumeClaim'], { namespace }),
      ),
      ...homesOf(objects.filter(usedAs)).flatMap((namespace) =>
        rightsOn(['list'], USER_KINDS, { namespace }),
      ),
    ]),
  ];
}

function homesOf(objects: readonly ObjectRef[]): string[] {
  return [...new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []))];
}

/** The namespaces that may not exist before the first apply. */
export function namespacesMadeBy(installation: Installation): string[] {
  return [
    ...ofKind(installation.objects, 'Namespace').map(({ metadata }) => metadata.name),
    ...unlistedWorkloads(installation).flatMap(({ metadata }) => metadata.namespace ?? []),
  ].filter((name) => name !== STATE_NAMESPACE);
}

/** What `apply` reads and writes, with its checks, its proofs and its repairs. */
export function rightsToApply(installation: Installation): Right[] {
  const { objects, foreignFields, postInstall, settings } = installation;
  const own = objects.filter((object) => !isShared(object));
  const state = { namespace: STATE_NAMESPACE };
  const homes = homesOf(objects.filter(podTemplateOf));
  return [
    ...rightsByName(['get', 'patch'], [...objects, ...foreignFields], objects),
    ...rightsByName(['create'], own, objects),
    ...rightsToDiff(installation),
    ...rightsByName(['get'], surveyedRefs(installation).filter(isUnwrittenSecret)),
    ...rightsByName(['get', 'patch', 'delete'], [LOCK]),
    ...rightsByName(['update'], [INVENTORY]),
    // These are created by a request that has no name in its path.
    ...rightsOn(['create'], ['Lease', 'ConfigMap'], state),
    ...rightsOn(['list'], ['Pod']),
    ...webhookProbeRights(installation),
    ...ADD_ONS.flatMap((addOn) => addOn.rights?.apply?.(installation) ?? []),
    ...optional([
      ...grantingRights([...objects, ...postInstall]),
      ...rightsByName(['create'], objects.filter(isShared), objects),
      ...rightsByName(['watch'], [...objects, LOCK], objects),
      ...rightsByName(['update', 'delete'], own, objects),
      ...rightsByName(['create', 'patch', 'delete', 'watch'], postInstall, objects),
      // An image is proven wherever it will be pulled, so also in the namespace of any Service.
      ...rightsOn(['create', 'get', 'list', 'watch', 'delete'], ['Job']),
      ...rightsOn(['watch'], ['Pod', 'Deployment']),
      ...rightsOn(['get'], ['ServiceAccount', 'Namespace']),
      ...rightsOn(['list'], ['Event', 'LimitRange']),
      ...homes.flatMap((namespace) => [
        ...rightsOn(['list', 'delete'], ['Pod', 'Lease'], { namespace }),
        ...rightsOn(['list'], ['ReplicaSet'], { namespace }),
      ]),
      ...checkProbeRights(installation),
      ...rightsOn(['list'], [...USER_KINDS, 'PersistentVolumeClaim']),
      ...rightsOn(['list'], ['NetworkPolicy', 'CustomResourceDefinition', 'ServiceAccount']),
      ...settings.registry.pullSecrets.flatMap((name) => rightsOn(['list'], [SECRETS], { name })),
      // A timeout ends in a diagnosis.
      ...rightsToDiagnose(installation),
    ]),
  ];
}

/** The dry runs by which `apply` waits for each webhook. It cannot do without those of Serving's. */
function webhookProbeRights(installation: Installation): Right[] {
  const { objects, settings } = installation;
  const groups = ['', 'apps', ...ofKind(objects, 'CustomResourceDefinition').map(({ spec }) => spec.group)];
  const samples = everyProbe(settings.namespace).filter((probe) => groups.includes(groupOf(probe)));
  const ofAddOns = ADD_ONS.flatMap((addOn) => addOn.probes?.(installation) ?? []).map(({ object }) => object);
  return rightsByName(['create', 'patch'], [...samples, ...ofAddOns], objects).map((right) => ({
    ...right,
    isOptional: !['services', 'configmaps'].includes(right.resource),
  }));
}

/** The dry runs by which `check` asks admission. Before a namespace exists they go to `default`. */
function checkProbeRights({ objects, settings }: Installation): Right[] {
  const workloads = objects.filter(podTemplateOf).map(({ metadata }) => metadata);
  const homes = [
    'default',
    settings.ingress.gateway?.namespace,
    ...workloads.map(({ namespace }) => namespace),
  ];
  const verbs = ['create', 'patch'];
  return [
    ...workloads.flatMap(({ name, namespace }) => rightsOn(verbs, ['Pod'], { name, namespace })),
    ...[...new Set(homes)].flatMap((namespace) =>
      namespace
        ? rightsOn(verbs, ['ConfigMap', 'Deployment', 'Service'], { namespace, name: PROBE_NAME })
        : [],
    ),
  ];
}

/** What `doctor` reads, and its dry runs of objects that run no code. Of Secrets it reads only `tls.secret`. */
export function rightsToDiagnose(installation: Installation): Right[] {
  const { objects, settings } = installation;
  const { namespace, ingress, istio, gatewayApi } = settings;
  const inHome = <Kind extends 'ConfigMap' | 'Deployment'>(kind: Kind): Typed<Kind>[] =>
    ofKind(objects, kind).filter(({ metadata }) => metadata.namespace === namespace);
  const workloads = objects.filter(
    (object) => hasRollout(object) && !isFromManifests(object) && phaseOf(object) !== 'apps',
  );
  const used = [
    ...workloads.map(({ metadata }) => metadata.namespace),
    ...bothOf(
      gatewayServicesIn(inHome('ConfigMap'), {
        namespace,
        provider: ingress.provider,
        deployments: inHome('Deployment'),
      }),
    ).map((service) => service.namespace),
    ingress.gateway?.namespace,
    istio?.namespace,
    gatewayApi?.external?.namespace,
  ];
  const homes = [...new Set(used)].filter((home) => home !== undefined);
  const tlsSecret = tlsSecretOf(settings);
  return [
    ...rightsOn(['list'], ['Node', 'Namespace', 'Deployment', 'ReplicaSet', 'Pod', 'Event', 'Service']),
    ...rightsOn(['list'], ['EndpointSlice', ...WEBHOOK_KINDS]),
    ...rightsOn(['list'], ['Service.knative', 'Configuration.knative', 'Revision.knative', 'Route.knative']),
    ...rightsOn(['list'], ['DomainMapping.knative', 'Ingress.knative', 'ClusterDomainClaim.knative']),
    ...rightsOn(['list'], ['IPPool.calico']),
    ...rightsOn(['list'], gatewayApi ? ['Gateway.gateway-api', 'HTTPRoute.gateway-api'] : []),
    ...rightsOn(['get'], ['Revision.knative']),
    ...rightsByName(['get'], ofKind(objects, 'CustomResourceDefinition')),
    logsIn(),
    ...homes.flatMap((home) =>
      rightsOn(
        ['list'],
        [
          'ConfigMap',
          'DaemonSet',
          'StatefulSet',
          'ServiceAccount',
          'NetworkPolicy',
          'PodDisruptionBudget',
          'Lease',
        ],
        { namespace: home },
      ),
    ),
    ...rightsOn(['list'], ['ConfigMap'], { namespace: 'kube-system' }),
    ...rightsByName(['get'], [INVENTORY, refTo('Service', { namespace: 'default', name: 'kubernetes' })]),
    ...rightsByName(
      ['get'],
      referencedBy({ objects, settings }).filter(({ kind }) => kind !== 'Secret'),
    ),
    ...(tlsSecret ? rightsOn(['get'], [SECRETS], tlsSecret) : []),
    ...rightsOn(['create', 'patch'], ['ConfigMap', 'Route.knative'], { namespace, name: PROBE_NAME }),
    ...ADD_ONS.flatMap((addOn) => addOn.rights?.doctor?.(installation, homes) ?? []),
  ];
}

/** All that `references` will look for. */
function referencedBy({
  objects,
  settings: { namespace, version, ingress },
}: Pick<Installation, 'objects' | 'settings'>): ObjectRef[] {
  const knative = { namespace, version, provider: ingress.provider, deployments: [] };
  const configMaps = ofKind(objects, 'ConfigMap').filter(({ metadata }) => metadata.namespace === namespace);
  return [
    ...servingReferences({ knative, configMaps, accounts: [] }),
    ...objects.filter(hasRollout).flatMap((workload) => podReferences(workload, [])),
  ].map(({ to }) => to);
}
