import { X509Certificate } from 'node:crypto';
import type { Manifest, Typed } from '../../core/manifest.js';
import type { NamespacedName } from '../../core/settings.js';
import type { Cluster } from './cluster.js';

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** All that may be known of a TLS Secret. */
export interface PublicPart {
  /** The certificates of `tls.crt` in PEM, and nothing else that it may hold. */
  readonly chain: readonly string[];
  readonly hasKey: boolean;
}

export function publicPartOf(secret: Manifest): PublicPart {
  const { data = {} } = secret as Typed<'Secret'>;
  return { chain: chainIn(data['tls.crt']), hasKey: Boolean(data['tls.key']) };
}

/** The PEM certificates in a value of a Secret. */
export function chainIn(base64 = ''): string[] {
  return Buffer.from(base64, 'base64').toString().match(CERTIFICATE) ?? [];
}

export function parseCertificate(content: string | Buffer = ''): X509Certificate | undefined {
  try {
    return new X509Certificate(content);
  } catch {
    return undefined;
  }
}

/** The API sends a Secret only whole. It is read past every cache and snapshot, so that its key is dropped here. */
export async function readPublicPart(
  cluster: Cluster,
  { namespace, name }: NamespacedName,
): Promise<PublicPart | undefined> {
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/secrets/${encodeURIComponent(name)}`;
  const secret = await cluster.getPath<Manifest>(path, undefined, `Secret ${namespace}/${name}`);
  return secret && publicPartOf(secret);
}
