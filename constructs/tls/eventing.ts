import type { Construct } from 'constructs';
import type { KnativeConfig } from '../../config/types.js';
import { findNamed, podTemplateOf, type Manifest } from '../../core/manifest.js';
import { DEFAULT_CLUSTER_DOMAIN } from '../../core/settings.js';
import {
  Certificate,
  CertificateSpecPrivateKeyRotationPolicy as RotationPolicy,
  ClusterIssuer,
} from '../../imports/cert-manager.io.js';
import { EVENTING_NAMESPACE } from '../../releases/third-parties/eventing.js';
import { EVENTING_ISSUER, EVENTING_SERVER_SECRETS, INTERNAL_CA } from '../../releases/tls.js';
import { Component } from '../base/component.js';
import type { Customization } from '../base/customize/props.js';
import { configMapName } from '../base/edit/config-maps.js';
import { mainContainerOf } from '../base/edit/containers.js';
import { isBrought, securesEventing, TRANSPORT_ENCRYPTION, transportEncryption } from './modes.js';

type Keys = NonNullable<KnativeConfig['config']>;

/** Eventing's programs trust every certificate below this folder, and read it at each new connection. */
const TRUSTED_FOLDER = '/knative-custom-certs';
const SENDERS = [
  'imc-dispatcher',
  'mt-broker-filter',
  'mt-broker-ingress',
  'pingsource-mt-adapter',
  'request-reply',
];

export interface EventingTlsProps extends Customization {
  /** Eventing's objects. Each of its servers among them gets a Certificate. */
  readonly objects: readonly Manifest[];
  /**
   * Your own objects. An issuer or a Certificate among them takes the place of ours.
   * @default none
   */
  readonly manifests?: KnativeConfig['manifests'];
}

/** What Eventing's `transport-encryption` needs: its servers' certificates, and their issuer on the internal CA. */
export class EventingTls extends Component {
  constructor(scope: Construct, id: string, props: EventingTlsProps) {
    const { clusterDomain = DEFAULT_CLUSTER_DOMAIN } = props;
    const issuer = ClusterIssuer.manifest({
      metadata: { name: EVENTING_ISSUER },
      spec: { ca: { secretName: INTERNAL_CA.name } },
    }) as Manifest;
    const certificates = serversIn(props.objects).map(([service, secretName]) =>
      serverCertificate(service, secretName, clusterDomain),
    );
    const objects = [issuer, ...certificates].filter(
      ({ kind, metadata }) => !isBrought(props, kind, metadata.name),
    );
    super(scope, id, 'tls', props, { objects, classes: [Certificate, ClusterIssuer] });
  }
}

/** Eventing's keys, with the flag that `tls.internal` stands for where the user has not set it. */
export function withTransportEncryption(keys: Keys = {}, config: KnativeConfig): Keys {
  if (!securesEventing(config) || transportEncryption(config) !== undefined) return keys;
  const name = Object.keys(keys).find((each) => configMapName(each) === 'config-features') ?? 'features';
  return { ...keys, [name]: { ...keys[name], [TRANSPORT_ENCRYPTION]: 'strict' } };
}

/**
 * Has the pods that deliver events trust the CA of Eventing's own certificates, which signs those of Knative Services
 * too. Only `apply` can fill the trust bundle, and this needs nothing but cert-manager.
 */
export function trustOwnCa(objects: readonly Manifest[]): void {
  const [, secretName] = serversIn(objects)[0] ?? [];
  if (!secretName) return;
  for (const sender of objects.filter(({ metadata }) => SENDERS.includes(metadata.name))) {
    const [pod, container] = [podTemplateOf(sender)?.spec, mainContainerOf(sender)];
    if (!pod || !container) continue;
    const name = 'internal-ca';
    // The Certificates come after the pods.
    (pod.volumes ??= []).push({
      name,
      secret: { secretName, items: [{ key: 'ca.crt', path: 'ca.crt' }], optional: true },
    });
    (container.volumeMounts ??= []).push({ name, mountPath: `${TRUSTED_FOLDER}/${name}`, readOnly: true });
  }
}

function serversIn(objects: readonly Manifest[]): [service: string, secret: string][] {
  return Object.entries(EVENTING_SERVER_SECRETS).filter(([service]) =>
    findNamed(objects, 'Service', service),
  );
}

function serverCertificate(service: string, secretName: string, clusterDomain: string): Manifest {
  const host = `${service}.${EVENTING_NAMESPACE}.svc`;
  return Certificate.manifest({
    metadata: { name: secretName, namespace: EVENTING_NAMESPACE },
    spec: {
      secretName,
      subject: { organizations: ['knative.dev'] },
      dnsNames: [`${host}.${clusterDomain}`, host],
      privateKey: { rotationPolicy: RotationPolicy.ALWAYS },
      issuerRef: { kind: 'ClusterIssuer', name: EVENTING_ISSUER },
    },
  }) as Manifest;
}
