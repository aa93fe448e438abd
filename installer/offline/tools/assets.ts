import { CannotRun } from '../../../core/errors.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { cachePath } from '../../../io/cache.js';
import { istioFor } from '../../../releases/index.js';
import { atLeast, minorOf, versionParts } from '../../../releases/version.js';
import type { ToolName } from './names.js';

/** A system and a processor, by Go's names. */
export interface Platform {
  readonly os: string;
  readonly arch: string;
}

export interface Tool extends Platform {
  readonly name: ToolName;
  readonly version: string;
}

/** Where a tool is published, below the base URL. */
export interface Asset {
  readonly folder: string;
  readonly file: string;
  readonly checksums: string;
}

const THIS_PLATFORM: Platform = {
  os: process.platform === 'win32' ? 'windows' : process.platform,
  arch: process.arch === 'x64' ? 'amd64' : process.arch,
};

const PUBLISHED = ['linux/amd64', 'linux/arm64', 'darwin/amd64', 'darwin/arm64', 'windows/amd64'];

// kn has fewer patch releases than Serving. A minor that is not here has only its first.
const LAST_KN_PATCH: Readonly<Record<string, number>> = { '1.11': 2, '1.16': 1, '1.19': 6, '1.22': 1 };

/** The kn of a Serving release's minor, with the nearest patch. */
export function knFor(servingVersion: string): string {
  const minor = minorOf(servingVersion);
  return `${minor}.${Math.min(versionParts(servingVersion)[2], LAST_KN_PATCH[minor] ?? 0)}`;
}

export function assetOf(tool: Tool): Asset {
  const { name, version, os, arch } = tool;
  if (!PUBLISHED.includes(`${os}/${arch}`)) {
    throw new CannotRun(
      `${name} is not available for ${os}/${arch}`,
      `Choose one of ${PUBLISHED.join(', ')} with --os and --arch, or put your own ${name} on PATH.`,
    );
  }
  if (name === 'kn') {
    const folder = `knative/client/releases/download/knative-v${version}`;
    return { folder, file: withSuffix(`kn-${os}-${arch}`, os), checksums: 'checksums.txt' };
  }
  const file = `istioctl-${version}-${istioPlatform(tool)}.${os === 'windows' ? 'zip' : 'tar.gz'}`;
  return { folder: `istio/istio/releases/download/${version}`, file, checksums: `${file}.sha256` };
}

export function programNameOf({ name, os }: Tool): string {
  return withSuffix(name, os);
}

/** The platform that flags name, with this machine's for what they leave out. */
export function platformOf({ os, arch }: Partial<Platform>): Platform {
  return { os: os ?? THIS_PLATFORM.os, arch: arch ?? THIS_PLATFORM.arch };
}

function isNative({ os, arch }: Platform): boolean {
  return os === THIS_PLATFORM.os && arch === THIS_PLATFORM.arch;
}

/** A tool for another machine is kept where `apply` does not look. */
export function cachedToolPath(tool: Tool): string {
  const folder = isNative(tool) ? 'tools' : `tools-${tool.os}-${tool.arch}`;
  return cachePath(folder, tool.name, tool.version, programNameOf(tool));
}

function istioPlatform({ version, os, arch }: Tool): string {
  if (os === 'linux') return `linux-${arch}`;
  const system = os === 'darwin' ? 'osx' : 'win';
  return arch === 'amd64' && !atLeast(version, '1.20') ? system : `${system}-${arch}`;
}

function withSuffix(name: string, os: string): string {
  return os === 'windows' ? `${name}.exe` : name;
}

/** The tools that match `settings`, with the istioctl of each earlier step. With no names, those in use. */
export function toolsFor(
  names: readonly ToolName[],
  settings: ResolvedSettings,
  onTheWay: readonly ResolvedSettings[],
  platform: Platform,
): Tool[] {
  const versions: Record<ToolName, string[]> = {
    istioctl: [...onTheWay, settings].map(({ istio, version }) => istio?.version ?? istioFor(version)),
    kn: [knFor(settings.version)],
  };
  const used: ToolName[] = settings.istio?.install === 'istioctl' ? ['istioctl', 'kn'] : ['kn'];
  return [...new Set(names.length > 0 ? names : used)].flatMap((name) =>
    [...new Set(versions[name])].map((version) => ({ name, version, ...platform })),
  );
}
