import { qualified } from '../../core/text.js';
import { conditionOf } from '../kube/resources.js';
import type { Snapshot } from '../kube/snapshot.js';

export interface UserService {
  /** `namespace/name`. */
  readonly id: string;
  readonly isReady: boolean;
  readonly reason?: string;
}

/** Every Knative Service that is not being deleted. */
export async function userServices(snapshot: Snapshot): Promise<UserService[]> {
  const all = await snapshot.scan('Service.knative', {}, (service) => {
    const { status, reason, message } = conditionOf(service, 'Ready') ?? {};
    const summary = { id: qualified(service), isReady: status === 'True', reason: message ?? reason };
    return service.metadata.deletionTimestamp ? [] : [summary];
  });
  return all.flat();
}
