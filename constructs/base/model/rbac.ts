import { k8s } from '../k8s.js';
import type { Labels, Part } from './part.js';

export const CORE_GROUP = '';
export const READ = ['get', 'list', 'watch'];
export const MANAGE = ['get', 'list', 'create', 'update', 'delete', 'patch', 'watch'];
export const MANAGE_IN_BULK = MANAGE.flatMap((verb) =>
  verb === 'delete' ? [verb, 'deletecollection'] : verb,
);

/** The rules of a ClusterRole with this label reach Serving's ServiceAccount `controller`. */
export const FOR_CONTROLLER: Labels = { 'serving.knative.dev/controller': 'true' };

export function allow(verbs: string[], groups: string | string[], ...resources: string[]): k8s.PolicyRule {
  return { apiGroups: [groups].flat(), resources, verbs };
}

export const MANAGE_LEASES = allow(MANAGE, 'coordination.k8s.io', 'leases');

export function clusterRole(part: Part, name: string, rules: k8s.PolicyRule[]): void {
  part.addClusterScoped(k8s.KubeClusterRole, name, { rules });
}

/** A ClusterRole whose rules Kubernetes gathers from those with the given labels. */
export function aggregatedRole(part: Part, name: string, matchLabels: Labels): void {
  part.addClusterScoped(k8s.KubeClusterRole, name, {
    aggregationRule: { clusterRoleSelectors: [{ matchLabels }] },
  });
}

/** A ServiceAccount, and the roles bound to it. */
export class Account {
  constructor(
    private readonly part: Part,
    private readonly name: string,
  ) {
    part.add(k8s.KubeServiceAccount, name, {});
  }

  bindRole(role: string): this {
    this.part.add(k8s.KubeRoleBinding, role, this.binding('Role', role));
    return this;
  }

  bindClusterRole(role: string, bindingName = role): this {
    this.part.addClusterScoped(k8s.KubeClusterRoleBinding, bindingName, this.binding('ClusterRole', role));
    return this;
  }

  private binding(kind: string, role: string): k8s.KubeRoleBindingProps {
    return {
      subjects: [{ kind: 'ServiceAccount', name: this.name, namespace: this.part.namespace }],
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name: role },
    };
  }
}
