import { idOf } from '../api.js';
import type { Store, Watches } from '../watches.js';
import { Overrides } from './overrides.js';

/** The Deployments of Services' revisions. Their queue-proxy follows config-deployment, so a new image rolls them. */
export class Revisions {
  readonly replicas: Overrides<number>;
  readonly revisit: () => void;
  private readonly configMaps: Store;
  private readonly deployments: Store;

  /** `controller` gives the pod of Knative's controller, while one is Ready. */
  constructor(
    private readonly watches: Watches,
    services: Store,
    private readonly controller: () => any,
  ) {
    this.configMaps = watches.store('/api/v1/configmaps');
    this.deployments = watches.store('/apis/apps/v1/deployments');
    this.revisit = watches.reconcile(services, (service) => this.deploy(service));
    this.replicas = new Overrides(this.revisit);
    this.configMaps.onChange((id) => id.endsWith('/config-deployment') && this.revisit());
  }

  private async deploy(service: any): Promise<void> {
    const { api } = this.watches;
    const { name, namespace, uid, deletionTimestamp } = service.metadata;
    const config = this.configMaps.get(`${this.controller()?.metadata.namespace}/config-deployment`);
    if (!config || deletionTimestamp) return;
    const revision = `${name}-00001`;
    const labels = { 'serving.knative.dev/service': name, 'serving.knative.dev/revision': revision };
    const owner = { apiVersion: service.apiVersion, kind: service.kind, name, uid };
    const metadata = { name: `${revision}-deployment`, namespace, labels, ownerReferences: [owner] };
    let replicas = this.replicas.of(service);
    if (replicas === undefined) {
      const live = this.deployments.get(idOf({ metadata }));
      if (live?.metadata.ownerReferences?.[0].uid !== uid) return;
      replicas = live.spec.replicas;
    }
    const pod = service.spec.template.spec;
    const { serviceAccountName, imagePullSecrets, nodeSelector, tolerations } = pod;
    const containers = [
      { name: 'user-container', image: pod.containers[0].image },
      { name: 'queue-proxy', image: config.data['queue-sidecar-image'] },
    ];
    const spec = {
      replicas,
      selector: { matchLabels: labels },
      strategy: { rollingUpdate: { maxUnavailable: 0 } },
      template: {
        metadata: { labels },
        spec: { containers, serviceAccountName, imagePullSecrets, nodeSelector, tolerations },
      },
    };
    await api.apply({ apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec }, { manager: 'controller' });
  }
}
