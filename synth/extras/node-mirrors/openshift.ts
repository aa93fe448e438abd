import { hostOf, suitsMirrorSet } from '../../../constructs/knative/edge/node-mirrors.js';
import type { Files, Manifest } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { mirrorImage, mirrorRulesOf, repositoryOf, type MirrorRule } from '../../../core/mirror.js';
import type { RegistrySettings } from '../../../core/settings.js';
import { toYaml } from '../../../core/yaml.js';
import { explicitRules } from './rules.js';

const FOLDER = 'extras/openshift';
const TRUST_BUNDLE = `${MANAGER}-registry-ca`;

export function openShiftFiles(registry: RegistrySettings, sources: readonly string[]): Files {
  const rules = prefixRules(registry, sources).filter(suitsMirrorSet);
  const entries = rules.map(({ from, to }) => ({ source: from, mirrors: [to] }));
  const { caBundle } = registry;
  const installConfig = (key: string): string =>
    '# Not an object: merge these keys into install-config.yaml before you create the cluster.\n' +
    '# OpenShift refuses imageContentSources beside imageDigestSources, so take only one of the two files.\n' +
    toYaml({ [key]: entries, ...(caBundle && { additionalTrustBundle: caBundle }) });
  return {
    [`${FOLDER}/image-digest-mirror-set.yaml`]: toYaml(
      mirrorSet('ImageDigestMirrorSet', { imageDigestMirrors: entries }),
    ),
    [`${FOLDER}/image-tag-mirror-set.yaml`]: toYaml(
      mirrorSet('ImageTagMirrorSet', { imageTagMirrors: entries }),
    ),
    [`${FOLDER}/install-config-digest-sources.yaml`]: installConfig('imageDigestSources'),
    [`${FOLDER}/install-config-mirrors.yaml`]: installConfig('imageContentSources'),
    ...(caBundle && { [`${FOLDER}/trust-bundle.yaml`]: trustBundle(registry, caBundle) }),
  };
}

/** OpenShift swaps one prefix for another. Where that misses an image's target, its repository gets a rule. */
function prefixRules(registry: RegistrySettings, sources: readonly string[]): MirrorRule[] {
  const general = registry.flatten ? [] : explicitRules(registry, sources);
  const mirrors = Object.fromEntries(general.map(({ from, to }) => [from, to]));
  for (const source of sources) {
    const [from, to] = [repositoryOf(source), repositoryOf(mirrorImage(source, registry))];
    if (from && to && from !== to && (registry.flatten || from in mirrors)) mirrors[from] = to;
  }
  return mirrorRulesOf({ mirrors });
}

function mirrorSet(kind: string, spec: object): Manifest {
  return { apiVersion: 'config.openshift.io/v1', kind, metadata: { name: MANAGER }, spec };
}

function trustBundle(registry: RegistrySettings, caBundle: string): string {
  // A ConfigMap key cannot hold a colon, so OpenShift reads `host..port`.
  const keys = mirrorRulesOf(registry)
    .filter(suitsMirrorSet)
    .map(({ to }) => hostOf(to).replace(':', '..'));
  const patch = JSON.stringify({ spec: { additionalTrustedCA: { name: TRUST_BUNDLE } } });
  return `# After applying this, run the line below. If the cluster names a ConfigMap there already, add these keys to that one.
#   oc patch image.config.openshift.io/cluster --type=merge --patch '${patch}'
${toYaml({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: TRUST_BUNDLE, namespace: 'openshift-config' },
  data: Object.fromEntries(keys.map((key) => [key, caBundle])),
})}`;
}
