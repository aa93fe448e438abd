import type { ResourceAttributes } from 'kubernetes-types/authorization/v1.js';
import { groupOf, ofKind, type Manifest } from '../../../core/manifest.js';
import { isShared } from '../../../core/markers.js';
import { listed } from '../../../core/text.js';
import { pluralOf } from '../../kube/resources.js';
import { deniedAmong } from '../../kube/reviews.js';
import { STATE_NAMESPACE } from '../../engine/lock.js';
import { fail, pass, warn } from '../check.js';
import type { PreflightCheck, PreflightContext } from './context.js';

const RBAC = 'rbac.authorization.k8s.io';
const REMEDY = 'Use a context with the cluster-admin role: Knative brings CRDs, ClusterRoles and webhooks.';

export const rights: PreflightCheck = {
  id: 'rights',
  about: 'You may write every kind of object that this install has, and the lock and the inventory.',
  async run(context) {
    const needed = neededActions(context);
    // Without these, a user can grant only the rights that they hold.
    const granting = actions(['escalate', 'bind'], { group: RBAC, resource: 'clusterroles' });
    const tidying = needed
      .filter(({ verb }) => verb === 'create')
      .map((action) => ({ ...action, verb: 'delete' }));
    const proving = actions(['create', 'delete'], {
      group: 'batch',
      resource: 'jobs',
      namespace: context.settings.namespace,
    });
    const wanted = [...needed, ...granting, ...tidying, ...proving];
    const denied = await deniedAmong(context.snapshot.cluster, wanted);
    if (denied.length === 0) return pass('you have every right that this install needs');

    const blocking = denied.filter((action) => needed.includes(action));
    if (blocking.length > 0) {
      return fail(
        `you lack rights that this install needs, on ${listed(blocking.map(({ resource = '' }) => resource))}`,
        REMEDY,
        { evidence: describe(blocking) },
      );
    }
    return warn(
      "you may write every object, but pruning, proving images or granting Knative's roles may be forbidden",
      REMEDY,
      {
        evidence: describe(denied),
      },
    );
  },
};

function neededActions({ objects, foreignFields }: PreflightContext): ResourceAttributes[] {
  const plurals = new Map(
    ofKind(objects, 'CustomResourceDefinition').map(({ spec }) => [
      `${spec.group}/${spec.names.kind}`,
      spec.names.plural,
    ]),
  );
  const target = (object: Manifest): ResourceAttributes => ({
    group: groupOf(object),
    resource: plurals.get(`${groupOf(object)}/${object.kind}`) ?? pluralOf(object.kind),
    namespace: object.metadata.namespace,
  });
  const state = { namespace: STATE_NAMESPACE };
  const all = [
    ...objects.flatMap((object) =>
      actions(['get', 'patch', ...(isShared(object) ? [] : ['create'])], target(object)),
    ),
    ...foreignFields.flatMap((object) => actions(['get', 'patch'], target(object))),
    ...actions(['get', 'create', 'patch'], { ...state, group: 'coordination.k8s.io', resource: 'leases' }),
    ...actions(['get', 'create', 'update'], { ...state, group: '', resource: 'configmaps' }),
  ];
  return [...new Map(all.map((action) => [`${action.verb} ${nameOf(action)}`, action])).values()];
}

function actions(verbs: readonly string[], target: ResourceAttributes): ResourceAttributes[] {
  return verbs.map((verb) => ({ ...target, verb }));
}

function nameOf({ group, resource, namespace }: ResourceAttributes): string {
  return `${resource}${group ? `.${group}` : ''}${namespace ? ` in ${namespace}` : ''}`;
}

function describe(denied: readonly ResourceAttributes[]): string[] {
  return [...new Set(denied.map(nameOf))].map((name) => {
    const verbs = denied.filter((action) => nameOf(action) === name).map(({ verb = '' }) => verb);
    return `you may not ${verbs.join(', ')} ${name}`;
  });
}
