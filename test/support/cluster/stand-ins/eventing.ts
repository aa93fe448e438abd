import { type Api, idOf } from '../api.js';

// Eventing's controllers act only when a test calls them, so that no other test pays for their watches.

const AS_CONTROLLER = { manager: 'controller' };

/** What the controller does to the adapter when the first PingSource appears. */
export async function startPingAdapter(api: Api): Promise<void> {
  const { metadata, ...adapter } = await api.get('deployments', 'knative-eventing/pingsource-mt-adapter');
  const ownNamespace = { valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } };
  adapter.spec.replicas = 1;
  adapter.spec.template.spec.containers[0].env = [
    { name: 'NAMESPACE', ...ownNamespace },
    { name: 'SYSTEM_NAMESPACE', ...ownNamespace },
    { name: 'K_LEADER_ELECTION_CONFIG', value: '{"Buckets":1}' },
    { name: 'K_NO_SHUTDOWN_AFTER', value: '55' },
    { name: 'K_SINK_TIMEOUT', value: '-1' },
    { name: 'K_LOGGING_CONFIG', value: '{"loglevel.controller":"info"}' },
  ];
  await api.update({ ...adapter, metadata: { ...metadata, resourceVersion: undefined } }, AS_CONTROLLER);
}

/** Makes a Broker or a Trigger Ready. */
export async function markReady(api: Api, object: any): Promise<void> {
  const url = `http://broker-ingress.knative-eventing.svc.cluster.local/${idOf(object)}`;
  const status = {
    conditions: [{ type: 'Ready', status: 'True' }],
    ...(object.kind === 'Broker' && { address: { url } }),
  };
  const resource = `${object.kind.toLowerCase()}s.eventing.knative.dev`;
  await api.patch(resource, idOf(object), { status }, { manager: 'mtchannel_broker', subresource: 'status' });
}
