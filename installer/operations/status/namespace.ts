import { textAt } from '../../../core/embedded-yaml.js';
import { Refused } from '../../../core/errors.js';
import { appStates } from '../../checks/doctor/apps.js';
import type { Cluster } from '../../kube/cluster.js';
import { refTo } from '../../kube/resources.js';
import { Snapshot } from '../../kube/snapshot.js';

export interface AppStatus {
  readonly kind: string;
  readonly name: string;
  /** False too for a Service that Knative calls Ready while its pods fail. */
  readonly ready: boolean;
  readonly url?: string;
  /** Why it is not ready. */
  readonly cause?: string;
}

/** The JSON output of `status --namespace`: add, never change. */
export interface NamespaceStatus {
  readonly namespace: string;
  readonly ready: boolean;
  readonly apps: readonly AppStatus[];
}

/** The state of one namespace's Services, domains and Triggers. It needs only the rights of that namespace's admin. */
export async function readNamespaceStatus(cluster: Cluster, namespace: string): Promise<NamespaceStatus> {
  const snapshot = new Snapshot(cluster);
  const states = await appStates(snapshot, namespace);
  if (!(await snapshot.serves('serving.knative.dev'))) {
    throw new Refused(
      `Knative Serving is not installed in context "${cluster.context}"`,
      'Install it with `cdk8s-knative apply`.',
    );
  }
  if (states.length === 0 && !(await cluster.get(refTo('Namespace', { name: namespace }))))
    throw new Refused(`the namespace ${namespace} does not exist`, 'Check the context and --namespace.');
  const apps = states.map(({ object: { kind, metadata, status }, causes: [cause] }) => ({
    kind,
    name: metadata.name,
    ready: cause === undefined,
    url: textAt(status, 'url') ?? textAt(status, 'address', 'url'),
    cause,
  }));
  return { namespace, ready: apps.every(({ ready }) => ready), apps };
}
