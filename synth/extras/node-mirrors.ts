import type { KnativeConfig } from '../../config/types.js';
import {
  containerdRootOf,
  hostOf,
  pathOf,
  suitsMirrorSet,
} from '../../constructs/knative/edge/node-mirrors.js';
import { DOCKER_HUB, parseImage, SMOKE_IMAGE } from '../../core/image.js';
import type { Files, Manifest } from '../../core/manifest.js';
import { MANAGER } from '../../core/markers.js';
import {
  EVERY_OTHER_REGISTRY,
  mirrorImage,
  mirrorRulesOf,
  repositoryOf,
  ruleFor,
  type MirrorRule,
  type MirrorRules,
} from '../../core/mirror.js';
import type { Installation, RegistrySettings } from '../../core/settings.js';
import { toYaml } from '../../core/yaml.js';

/** The mirrors as settings of the nodes. They are never applied, because that can restart nodes. */
export function nodeMirrorFiles(_config: KnativeConfig, { settings }: Installation): Files {
  if (mirrorRulesOf(settings.registry).length === 0) return {};
  const sources = [...settings.images.map(({ source }) => source), SMOKE_IMAGE];
  return {
    ...containerdFiles(settings.registry, sources),
    ...(settings.platform === 'openshift' && openShiftFiles(settings.registry, sources)),
  };
}

/** The rules, longest prefix first, with `*` spelled out for each registry that it takes `sources` from. */
function explicitRules(rules: MirrorRules, sources: readonly string[]): MirrorRule[] {
  const spelledOut = sources.flatMap((source): [string, string][] => {
    const [rule, image] = [ruleFor(source, rules), parseImage(source)];
    return image && rule?.from === EVERY_OTHER_REGISTRY ? [[image.registry, rule.to]] : [];
  });
  return mirrorRulesOf({ mirrors: { ...rules.mirrors, ...Object.fromEntries(spelledOut) } }).filter(
    ({ from }) => from !== EVERY_OTHER_REGISTRY,
  );
}

const CA_FILE = 'ca.crt';

/** The content of containerd's `certs.d`: a folder a registry. */
function containerdFiles(registry: RegistrySettings, sources: readonly string[]): Files {
  const all = mirrorRulesOf(registry);
  const rules = explicitRules(registry, sources);
  const fallback = all.filter(({ from }) => from === EVERY_OTHER_REGISTRY);
  const mirrors = new Set(all.map(({ to }) => hostOf(to)));
  // A mirror's own folder holds its CA, and keeps `_default` from sending it to itself.
  const hosts = new Set([
    ...rules.map(({ from }) => hostOf(from)),
    ...(registry.caBundle || fallback.length > 0 ? mirrors : []),
  ]);

  const files: Record<string, string> = {};
  const add = (folder: string, sections: readonly string[]): void => {
    const heading = `# Copy this folder to /etc/containerd/certs.d/${folder}/ on every node.`;
    files[`extras/containerd/${folder}/hosts.toml`] = `${[heading, ...new Set(sections)].join('\n\n')}\n`;
    if (registry.caBundle) files[`extras/containerd/${folder}/${CA_FILE}`] = registry.caBundle;
  };
  for (const host of hosts) {
    const own = rules.filter(({ from }) => hostOf(from) === host);
    const isWhollyTaken = mirrors.has(host) || own.some(({ from }) => from === host);
    const sections = [...own, ...(isWhollyTaken ? [] : fallback)].map((rule) =>
      mirrorSection(rule, registry),
    );
    add(folderOf(host), [serverSection(host, mirrors.has(host) ? caLines(registry) : []), ...sections]);
  }
  for (const rule of fallback) add('_default', [mirrorSection(rule, registry)]);
  return files;
}

function serverSection(host: string, settings: readonly string[]): string {
  return [`server = "${originOf(host)}"`, ...settings].join('\n');
}

function mirrorSection(rule: MirrorRule, registry: RegistrySettings): string {
  const root = registry.flatten ? undefined : containerdRootOf(rule);
  if (!root)
    return `# No mirror for ${rule.from}: ${rule.to} holds its images under names that containerd cannot derive.`;
  const path = pathOf(root);
  return [
    `[host."${originOf(hostOf(root))}${path && `/v2${path}`}"]`,
    'capabilities = ["pull", "resolve"]',
    ...(path ? ['override_path = true'] : []),
    ...caLines(registry),
  ].join('\n  ');
}

function caLines({ caBundle }: RegistrySettings): string[] {
  return caBundle ? [`ca = "${CA_FILE}"`] : [];
}

function originOf(host: string): string {
  return `https://${host === DOCKER_HUB ? 'registry-1.docker.io' : host}`;
}

// containerd looks for `host_port_` first, and unlike `host:port` it is a valid name on every system.
function folderOf(host: string): string {
  return host.replace(/:(\d+)$/, '_$1_');
}

const FOLDER = 'extras/openshift';
const TRUST_BUNDLE = `${MANAGER}-registry-ca`;

function openShiftFiles(registry: RegistrySettings, sources: readonly string[]): Files {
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
