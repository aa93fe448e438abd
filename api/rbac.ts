import type { Subject } from 'kubernetes-types/rbac/v1.js';
import { CannotRun } from '../core/errors.js';
import { nameOf, type Manifest } from '../core/manifest.js';
import { MANAGER } from '../core/markers.js';
import { listed } from '../core/text.js';
import {
  namespacesMadeBy,
  rightsToApply,
  rightsToDiagnose,
  rightsToDiff,
} from '../installer/checks/rights/install.js';
import type { Job } from '../installer/checks/rights/missing.js';
import { clusterWideAmong, RBAC_GROUP } from '../installer/kube/rights.js';
import {
  rightsToApplyApps,
  rightsToDiagnoseApps,
  rightsToDiffApps,
} from '../installer/operations/apps/rights.js';
import { rolesFor } from '../installer/operations/rbac.js';
import { loadInstallationOrApps } from './input.js';
import type { InputOptions } from './options.js';
import { ownerNameOf, type OwnerOptions } from './owner.js';

export interface RbacOptions extends InputOptions, OwnerOptions {
  /** The job. `apps` is `apply` of a folder that holds only apps. */
  readonly for: Job;
  /** The name of each role and binding. Default: `cdk8s-knative-` and the job. */
  readonly name?: string;
  /** Binds the roles to this user. */
  readonly user?: string;
  /** Binds the roles to this group. */
  readonly group?: string;
  /** Binds the roles to this account, written `namespace:name`. */
  readonly serviceAccount?: string;
}

/** The JSON output of `rbac`, which kubectl takes as it is: add, never change. */
export interface RbacResult {
  readonly apiVersion: 'v1';
  readonly kind: 'List';
  readonly items: readonly Manifest[];
}

const OF_INSTALL = { diff: rightsToDiff, doctor: rightsToDiagnose, apply: rightsToApply };
const OF_APPS = {
  diff: rightsToDiffApps,
  doctor: rightsToDiagnoseApps,
  apply: rightsToApplyApps,
  apps: rightsToApplyApps,
};

/** The least roles for one job on one configuration or folder. It needs no cluster. */
export async function rbac(options: RbacOptions): Promise<RbacResult> {
  const { for: job, name = `${MANAGER}-${job}` } = options;
  if (!Object.hasOwn(OF_APPS, job))
    throw new CannotRun(`there is no job "${job}"`, 'Name one of diff, doctor, apply and apps.');
  const subjects = subjectsOf(options);
  const input = await loadInstallationOrApps(options);
  const list = (items: Manifest[]): RbacResult => ({ apiVersion: 'v1', kind: 'List', items });
  if (Array.isArray(input)) {
    const folder = {
      owner: await ownerNameOf(options.dist ?? '', options),
      objects: requireNamespaces(input),
    };
    return list(rolesFor(OF_APPS[job](folder), { name, subjects }));
  }
  if (job === 'apps') {
    throw new CannotRun(
      'this holds an install, and --for apps is for a folder that holds only apps',
      'Name such a folder with --dist, or use --for apply.',
    );
  }
  const pending = job === 'apply' ? namespacesMadeBy(input) : [];
  return list(rolesFor(OF_INSTALL[job](input), { name, subjects, pending }));
}

/** With no cluster there is no default namespace, and a rule without one would hold in all. */
function requireNamespaces(objects: Manifest[]): Manifest[] {
  const isClusterWide = clusterWideAmong(objects);
  const withoutNamespace = objects.filter(
    ({ kind, metadata }) => !metadata.namespace && !isClusterWide(kind),
  );
  if (withoutNamespace.length === 0) return objects;
  throw new CannotRun(
    `a Role is for one namespace, and none is named by ${listed(withoutNamespace.map(nameOf))}`,
    'Give the chart a namespace, and synthesize it again.',
  );
}

function subjectsOf({ user, group, serviceAccount }: RbacOptions): Subject[] {
  const [, namespace, account] = /^([^:/\s]+)[:/]([^:/\s]+)$/.exec(serviceAccount ?? '') ?? [];
  if (serviceAccount !== undefined && !account)
    throw new CannotRun(`"${serviceAccount}" names no ServiceAccount`, 'Write namespace:name.');
  return [
    ...(user ? [{ apiGroup: RBAC_GROUP, kind: 'User', name: user }] : []),
    ...(group ? [{ apiGroup: RBAC_GROUP, kind: 'Group', name: group }] : []),
    ...(account ? [{ kind: 'ServiceAccount', name: account, namespace }] : []),
  ];
}
