import { containerdRootOf, hostOf, pathOf } from '../../../constructs/knative/edge/node-mirrors.js';
import type { Files } from '../../../core/manifest.js';
import { DOCKER_HUB } from '../../../core/image.js';
import { EVERY_OTHER_REGISTRY, mirrorRulesOf, type MirrorRule } from '../../../core/mirror.js';
import type { RegistrySettings } from '../../../core/settings.js';
import { explicitRules } from './rules.js';

const CA_FILE = 'ca.crt';

/** The content of containerd's `certs.d`: a folder a registry. */
export function containerdFiles(registry: RegistrySettings, sources: readonly string[]): Files {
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
