import { now } from './stand-ins/pod-status.js';

// What a kubelet and queue-proxy report of a Revision's pod. Whatever ails the user's container, queue-proxy runs
// and is not ready.

export const ago = (seconds: number) =>
  new Date(Date.now() - seconds * 1000).toISOString().replace(/\.\d+/, '');

export const running = { ready: true, state: { running: { startedAt: now() } } };

export const waiting = (reason: string, message?: string) => ({ state: { waiting: { reason, message } } });

export const crashing = (exit: object = {}) => ({
  ...waiting('CrashLoopBackOff', 'back-off 40s restarting failed container=user-container'),
  restartCount: 3,
  lastState: { terminated: { reason: 'Error', exitCode: 1, finishedAt: now(), ...exit } },
});

/** The status of a pod that is not Ready, from those of its two containers. */
export function userPodStatus(user: object, queueProxy: object = { ...running, ready: false }) {
  const status = (name: string, fields: object) => ({
    name,
    image: `registry.example.com/${name}:1`,
    imageID: '',
    ready: false,
    restartCount: 0,
    ...fields,
  });
  return {
    conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: now() }],
    // The kubelet sorts them by name.
    containerStatuses: [status('queue-proxy', queueProxy), status('user-container', user)],
  };
}

/** queue-proxy's log while its probe of the user's container fails with this error. */
export const queueProxyLog = (error: string) =>
  `${JSON.stringify({ severity: 'INFO', logger: 'queueproxy', message: 'Starting http server main:8012' })}\n` +
  `aggressive probe error (failed 201 times): ${error}\ncontext deadline exceeded\n`.repeat(2);

export const REFUSED = 'dial tcp 127.0.0.1:8080: connect: connection refused';

export function podWarning(pod: string, reason: string, message: string, container?: string): any {
  const fieldPath = container && `spec.containers{${container}}`;
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { namespace: 'default', name: `${pod}.${reason.toLowerCase()}` },
    involvedObject: { kind: 'Pod', namespace: 'default', name: pod, fieldPath },
    type: 'Warning',
    reason,
    message,
  };
}
