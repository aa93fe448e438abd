import type { Store, Watches } from '../watches.js';
import { isReady } from './pod-status.js';

const LEADER = /^(controller|webhook|autoscaler(-hpa)?|net-.*-(controller|webhook))$/;
const RENEW_MS = 10_000;

/** Which of Knative's controllers run, and the Leases that they hold. Like the real ones, they leave them behind. */
export class KnativePods {
  private readonly ready = new Map<string, any>();
  private readonly listeners: (() => void)[] = [];
  private readonly renewal: NodeJS.Timeout;

  constructor(
    private readonly watches: Watches,
    pods: Store,
  ) {
    const elect = watches.queue((app) => this.elect(app));
    pods.onChange((id, pod) => {
      const app = pod.metadata.labels?.app;
      if (
        !LEADER.test(app ?? '') ||
        !pod.spec.containers[0].env?.some(({ name }: any) => name === 'SYSTEM_NAMESPACE')
      )
        return;
      const runs = pods.has(id) && isReady(pod);
      if (runs === this.ready.has(id)) return;
      if (runs) this.ready.set(id, pod);
      else this.ready.delete(id);
      elect(app);
      this.listeners.forEach((listener) => listener());
    });
    this.renewal = setInterval(
      () => this.ready.forEach((pod) => elect(pod.metadata.labels.app)),
      RENEW_MS,
    ).unref();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** The longest-running Ready pod whose `app` label matches. */
  leader(app: RegExp): any {
    return [...this.ready.values()].find((pod) => app.test(pod.metadata.labels.app));
  }

  stop(): void {
    clearInterval(this.renewal);
  }

  private async elect(app: string): Promise<void> {
    const pod = this.leader(new RegExp(`^${app}$`));
    if (!pod) return;
    const { api } = this.watches;
    const { name: podName, namespace, uid } = pod.metadata;
    const isAutoscaler = app === 'autoscaler';
    const metadata = {
      namespace,
      name: isAutoscaler ? 'autoscaler-bucket-00-of-01' : `${app}.reconciler.00-of-01`,
    };
    const spec = {
      holderIdentity: `${podName}_${isAutoscaler ? pod.status.podIP : uid}`,
      leaseDurationSeconds: 60,
      renewTime: new Date().toISOString().replace('Z', '000Z'),
    };
    // A field manager is named after the program.
    const manager = app === 'net-kourier-controller' ? 'kourier' : app.replace(/^net-.*-/, '');
    await api.apply({ apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata, spec }, { manager });
    if (!isAutoscaler) return;
    const ports = [{ name: 'http', port: 8080, targetPort: 8080 }];
    await api.apply({ apiVersion: 'v1', kind: 'Service', metadata, spec: { ports } }, { manager: app });
  }
}
