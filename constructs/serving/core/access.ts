import { DATA_PLANE_CERTS, ROUTING_CERTS } from '../../base/model/internal-tls.js';
import { k8s } from '../../base/k8s.js';
import type { Part } from '../../base/model/part.js';
import {
  Account,
  aggregatedRole,
  allow,
  clusterRole,
  CORE_GROUP,
  FOR_CONTROLLER,
  MANAGE,
  MANAGE_IN_BULK,
  MANAGE_LEASES,
  READ,
} from '../../base/model/rbac.js';
import { when, type Release } from '../../base/model/release.js';

const SERVING = 'serving.knative.dev';
const NETWORKING = 'networking.internal.knative.dev';
const AUTOSCALING = 'autoscaling.internal.knative.dev';
const CACHING = 'caching.internal.knative.dev';

const ADDRESSABLE = { 'duck.knative.dev/addressable': 'true' };

export function addAccess(serving: Part): void {
  addControllerAccess(serving);
  addActivatorAccess(serving);
  addUserRoles(serving);
  addDuckRoles(serving);
}

function addControllerAccess(serving: Part): void {
  const admin = 'knative-serving-admin';
  const resolver = 'knative-serving-aggregated-addressable-resolver';
  clusterRole(serving.labelled(FOR_CONTROLLER), 'knative-serving-core', controllerRules(serving.release));
  aggregatedRole(serving, admin, FOR_CONTROLLER);
  aggregatedRole(serving, resolver, ADDRESSABLE);
  new Account(serving.component('controller'), 'controller')
    .bindClusterRole(admin, 'knative-serving-controller-admin')
    .bindClusterRole(resolver, 'knative-serving-controller-addressable-resolver');
}

function controllerRules(release: Release): k8s.PolicyRule[] {
  const usesSlices = release.since('1.22');
  return [
    allow(
      MANAGE,
      CORE_GROUP,
      'pods',
      'namespaces',
      'secrets',
      'configmaps',
      'endpoints',
      'services',
      'events',
      'serviceaccounts',
    ),
    allow(['create'], CORE_GROUP, 'endpoints/restricted'),
    ...when(usesSlices, allow(['create'], 'discovery.k8s.io', 'endpointslices/restricted')),
    allow(['update'], CORE_GROUP, 'namespaces/finalizers'),
    ...when(usesSlices, allow(MANAGE, 'discovery.k8s.io', 'endpointslices')),
    allow(MANAGE, 'apps', 'deployments', 'deployments/finalizers'),
    allow(
      MANAGE,
      'admissionregistration.k8s.io',
      'mutatingwebhookconfigurations',
      'validatingwebhookconfigurations',
    ),
    allow(MANAGE, 'apiextensions.k8s.io', 'customresourcedefinitions', 'customresourcedefinitions/status'),
    allow(MANAGE, 'autoscaling', 'horizontalpodautoscalers'),
    MANAGE_LEASES,
    allow(MANAGE_IN_BULK, [SERVING, AUTOSCALING, NETWORKING], '*', '*/status', '*/finalizers'),
    allow(MANAGE, CACHING, 'images'),
    ...when(release.since('1.15'), ...certManagerRules()),
    ...when(release.since('1.22'), allow(['patch'], '*', '*/scale')),
  ];
}

/** For the work that Serving took over from net-certmanager, and to remove that component's role. */
function certManagerRules(): k8s.PolicyRule[] {
  return [
    allow(MANAGE, 'cert-manager.io', 'certificates', 'clusterissuers', 'certificaterequests', 'issuers'),
    allow(MANAGE, 'acme.cert-manager.io', 'challenges'),
    {
      ...allow(['delete'], 'rbac.authorization.k8s.io', 'clusterroles'),
      resourceNames: ['knative-serving-certmanager'],
    },
  ];
}

function addActivatorAccess(serving: Part): void {
  const name = 'knative-serving-activator';
  const roles = serving.labelled(FOR_CONTROLLER);
  roles.add(k8s.KubeRole, name, {
    rules: [
      allow(READ, CORE_GROUP, 'configmaps', 'secrets'),
      { ...allow(READ, CORE_GROUP, 'secrets'), resourceNames: [ROUTING_CERTS, DATA_PLANE_CERTS] },
    ],
  });
  clusterRole(roles, `${name}-cluster`, [
    allow(READ, CORE_GROUP, 'services', 'endpoints'),
    allow(READ, SERVING, 'revisions'),
  ]);
  new Account(serving.component('activator'), 'activator').bindRole(name).bindClusterRole(`${name}-cluster`);
}

/** Extends Kubernetes' own admin, edit and view roles to Knative's kinds. */
function addUserRoles(serving: Part): void {
  const internal = [NETWORKING, AUTOSCALING, CACHING];
  const levels = {
    admin: [allow(['*'], SERVING, '*'), allow(READ, internal, '*')],
    edit: [allow(['create', 'update', 'patch', 'delete'], SERVING, '*'), allow(READ, internal, '*')],
    view: [allow(READ, [SERVING, ...internal], '*')],
  };
  for (const [level, rules] of Object.entries(levels)) {
    const aggregated = serving.labelled({ [`rbac.authorization.k8s.io/aggregate-to-${level}`]: 'true' });
    clusterRole(aggregated, `knative-serving-namespaced-${level}`, rules);
  }
}

/** Lets other Knative projects, such as Eventing, address Serving's kinds and bind to them. */
function addDuckRoles(serving: Part): void {
  clusterRole(serving.labelled(ADDRESSABLE), 'knative-serving-addressable-resolver', [
    allow(READ, SERVING, 'routes', 'routes/status', 'services', 'services/status'),
  ]);
  clusterRole(
    serving.labelled({ 'duck.knative.dev/podspecable': 'true' }),
    'knative-serving-podspecable-binding',
    [allow(['list', 'watch', 'patch'], SERVING, 'configurations', 'services')],
  );
}
