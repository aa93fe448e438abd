import { inlineConfig } from '../../config/load.js';
import { domainName } from '../../config/schema/values.js';
import type { KnativeConfig } from '../../config/types.js';
import { CannotRun } from '../../core/errors.js';
import { isEmpty } from '../../core/field-path.js';
import { ofKind, type Manifest } from '../../core/manifest.js';
import { DEFAULT_NAMESPACE, MAGIC_DOMAIN } from '../../core/settings.js';
import { imagesOf, minorsOf, releaseNamed, resolveVersion, versionsOf } from '../../releases/index.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import { atLeast, bareVersion, minorOf } from '../../releases/version.js';
import { synthesize } from '../synthesize.js';
import type { CommonSpec, ServingSpec } from './api.js';
import { configMapsOf, imageFor, translateCommon } from './common.js';
import { chooseProvider, providerSettings, translateIstio, translateKourier } from './ingress.js';
import type { OperatorObject } from './read.js';
import { imageNameOf, servingTargets } from './targets.js';
import { podPatch, Translation } from './translation.js';

const QUEUE_PROXY = 'queue-proxy';
const CUSTOM_CERTS = '/custom-certs';

type ConfigMaps = Map<string, Record<string, string>>;

export async function translateServing(object: OperatorObject<ServingSpec>): Promise<Translation> {
  const { spec, namespace = DEFAULT_NAMESPACE } = object;
  const out = new Translation(object);
  const version = releaseOf(object, out);
  const configMaps = configMapsOf(spec, out);
  const provider = chooseProvider(spec, configMaps.get('network') ?? {}, out);
  out.set([], {
    version,
    namespace: namespace === DEFAULT_NAMESPACE ? undefined : namespace,
    ingress: providerSettings(provider, namespace),
    // The Operator's files for a release include it.
    extensions: { hpa: true },
  });
  const plain = inlineConfig(structuredClone(out.config) as unknown as KnativeConfig, object.kind);
  const { objects, postInstall } = (await synthesize(plain)).installation;

  if (provider === 'kourier') translateKourier(spec.ingress?.kourier, objects, out);
  if (provider === 'istio') translateIstio(spec.ingress?.istio, configMaps.get('istio') ?? {}, out);
  const targets = servingTargets([...objects, ...postInstall]);
  translateCommon(spec, { namespace, targets, otherImages: [QUEUE_PROXY] }, out);
  translateQueueProxy(spec, version, configMaps, out);
  translateConfigMaps(configMaps, PROVIDERS[provider].ingressClass, objects, out);
  translateCustomCerts(spec, out);
  if (spec.security?.securityGuard?.enabled) {
    out.set(['config', 'features', 'queueproxy.mount-podinfo'], 'allowed');
    out.note(
      ['security', 'securityGuard'],
      "save Security-Guard's release files, and list them under manifests",
    );
  }
  return out;
}

/** The release that an object asks for, as exactly as it tells. Undefined where that is up to the Operator. */
export function wantedRelease({
  spec: { version },
  installed,
}: OperatorObject<CommonSpec>): string | undefined {
  // YAML reads 1.20 as 1.2.
  const text = typeof version === 'number' ? version.toFixed(2) : bareVersion(version ?? '');
  if (['', 'latest'].includes(text.toLowerCase())) return installed && bareVersion(installed);
  return installed && minorOf(installed) === text ? bareVersion(installed) : text;
}

function releaseOf(object: OperatorObject<ServingSpec>, out: Translation): string {
  const wanted = wantedRelease(object);
  // Its files may be out of reach, so a later release is translated as the nearest known one.
  const isLater = wanted !== undefined && releaseNamed('serving', wanted) !== undefined;
  const version = wanted
    ? (resolveVersion('serving', wanted) ??
      (isLater ? versionsOf('serving').findLast((known) => atLeast(wanted, known)) : undefined))
    : versionsOf('serving').at(-1);
  if (!version) {
    const minors = minorsOf('serving');
    throw new CannotRun(
      `the KnativeServing's version is not a release that we know (${minors[0]} to ${minors.at(-1)})`,
      'Correct spec.version, or have the Operator upgrade to one of those first.',
    );
  }
  if (!wanted || wanted === minorOf(wanted))
    out.note(
      ['version'],
      `it names no exact release, so ${version} is written; compare it with the release that runs`,
    );
  return version;
}

/** The Operator's `registry` reaches only the Image that caches queue-proxy. Pods get what config-deployment names. */
function translateQueueProxy(
  spec: ServingSpec,
  version: string,
  configMaps: ConfigMaps,
  out: Translation,
): void {
  const { 'queue-sidecar-image': current, queueSidecarImage, ...others } = configMaps.get('deployment') ?? {};
  configMaps.set('deployment', others);
  const sidecar = (current ?? queueSidecarImage)?.trim();
  const image = imageFor(spec, [QUEUE_PROXY], imageNameOf(imagesOf('serving', version).queue ?? ''));
  out.set(['registry', 'images', QUEUE_PROXY], sidecar);
  if (!image || image === sidecar) return;
  out.patch({ kind: 'Image', name: QUEUE_PROXY }, { merge: { spec: { image } } });
  if (!sidecar)
    out.note(
      ['registry'],
      `it does not reach the sidecar of your Services; registry.images.${QUEUE_PROXY} would`,
    );
}

function translateConfigMaps(
  configMaps: ConfigMaps,
  ingressClass: string,
  objects: readonly Manifest[],
  out: Translation,
): void {
  const names = ofKind(objects, 'ConfigMap').map(({ metadata }) => metadata.name);
  for (const [name, given] of configMaps) {
    const data = { ...given };
    if (name === 'network') {
      for (const key of ['ingress-class', 'ingress.class'])
        if (data[key]?.trim() === ingressClass) delete data[key];
    } else if (name === 'domain') {
      const [domain, second] = Object.keys(data).filter((key) => data[key]?.trim() === '');
      // Our key would take a bare sslip.io as a wish to compute one.
      if (domain && !second && domain !== MAGIC_DOMAIN && domainName.safeParse(domain).data === domain) {
        out.set(['domain'], domain);
        delete data[domain];
      }
    }
    if (isEmpty(data)) continue;
    if (names.includes(`config-${name}`)) out.set(['config', name], data);
    else if (names.includes(name)) out.patch({ kind: 'ConfigMap', name }, { merge: { data } });
    else out.note(['config', name], 'this install has no such ConfigMap');
  }
}

/** Not as `registry.caBundle`, which takes the certificates themselves. */
function translateCustomCerts({ 'controller-custom-certs': certs }: ServingSpec, out: Translation): void {
  if (!certs?.type || !certs.name) {
    if (certs?.type || certs?.name) out.note(['controller-custom-certs'], 'it needs both a type and a name');
    return;
  }
  const name = `custom-certs-${certs.name}`;
  const source =
    certs.type === 'Secret' ? { secret: { secretName: certs.name } } : { configMap: { name: certs.name } };
  const container = {
    name: 'controller',
    env: [{ name: 'SSL_CERT_DIR', value: CUSTOM_CERTS }],
    volumeMounts: [{ name, mountPath: CUSTOM_CERTS }],
  };
  out.patch(
    { kind: 'Deployment', name: 'controller' },
    podPatch({ containers: [container], volumes: [{ name, ...source }] }),
  );
}
