import { createHash } from 'node:crypto';
import type { ProxyConfig } from '../../../config/types.js';
import { findNamed, type Manifest } from '../../../core/manifest.js';
import { DEFAULT_CLUSTER_DOMAIN } from '../../../core/settings.js';
import type { Customization } from '../../base/customize/props.js';
import { mainContainerOf, setEnvironment } from '../../base/edit/containers.js';

const CA_VOLUME = 'registry-ca';
const CA_FOLDER = '/etc/registry-ca';

/** The settings that only Serving's controller reads. */
export function configureController(
  objects: Manifest[],
  { registry, clusterDomain, tuning }: Customization,
): void {
  const controller = findNamed(objects, 'Deployment', 'controller');
  const pod = controller?.spec?.template.spec;
  const container = controller && mainContainerOf(controller);
  if (!pod || !container) return;

  // Without these it allows itself about 50 requests a second, and bursts of 100.
  if (tuning?.includes('fast-rollout'))
    setEnvironment(container, { KUBE_API_QPS: '200', KUBE_API_BURST: '400' });
  // It resolves tags by calling registries itself, without the node's proxy or CA.
  if (registry?.proxy?.http || registry?.proxy?.https) {
    setEnvironment(container, proxyVariables(registry.proxy, clusterDomain ?? DEFAULT_CLUSTER_DOMAIN));
  }
  if (registry?.caBundle) {
    const configMap = caConfigMap(registry.caBundle, controller.metadata.namespace);
    objects.push(configMap);
    (pod.volumes ??= []).push({ name: CA_VOLUME, configMap: { name: configMap.metadata.name } });
    (container.volumeMounts ??= []).push({ name: CA_VOLUME, mountPath: CA_FOLDER, readOnly: true });
    setEnvironment(container, { SSL_CERT_DIR: CA_FOLDER });
  }
}

function proxyVariables(
  { http, https, noProxy = [] }: ProxyConfig,
  clusterDomain: string,
): Record<string, string> {
  // The kubelet fills in the API server's address, which must never go through the proxy.
  const direct = [
    '$(KUBERNETES_SERVICE_HOST)',
    'localhost',
    '127.0.0.1',
    '.svc',
    `.${clusterDomain}`,
    ...noProxy,
  ];
  return {
    ...(http && { HTTP_PROXY: http }),
    ...(https && { HTTPS_PROXY: https }),
    NO_PROXY: [...new Set(direct)].join(','),
  };
}

/** Named by content: the controller reads its CAs at start, so a new CA has to roll it. */
function caConfigMap(pem: string, namespace: string | undefined): Manifest {
  const name = `${CA_VOLUME}-${createHash('sha256').update(pem).digest('hex').slice(0, 10)}`;
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace }, data: { 'ca.crt': pem } };
}
