import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CannotRun } from '../../core/errors.js';
import type { Manifest } from '../../core/manifest.js';
import { VERSION_LABEL } from '../../core/markers.js';
import { parseManifests } from '../../core/yaml.js';
import { decodeText } from '../../io/text-file.js';
import { RELEASE_FILES } from '../../releases/files/index.js';
import { RELEASED_COMPONENTS, type ReleasedComponent } from '../../releases/types.js';
import { bareVersion } from '../../releases/version.js';

/** The official files of one release. */
export interface OfficialRelease {
  readonly component: ReleasedComponent;
  readonly version: string;
  /** The objects of every file that we model. One that two files repeat is here twice. */
  readonly objects: Manifest[];
  /** The bytes of net-istio's `istio.yaml`. */
  readonly istioManifest?: Buffer;
}

const SHARED_NAME = 'release.yaml';

const FILES: Readonly<Record<ReleasedComponent, readonly string[]>> = {
  ...RELEASE_FILES,
  'net-certmanager': ['net-certmanager.yaml'],
  'net-http01': ['net-http01.yaml'],
};

/** Reads a folder of release files. Their names and labels say which release it is. */
export function readRelease(folder: string): OfficialRelease {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CannotRun(`${folder} is not a folder`, "Name the folder that holds one release's files.");
  }
  const { component, objects } = readOwnFiles(folder) ?? readSharedName(folder);
  const istio = join(folder, 'istio.yaml');
  return {
    component,
    version: versionIn(objects, folder),
    objects,
    ...(component === 'net-istio' && existsSync(istio) && { istioManifest: readFileSync(istio) }),
  };
}

type Contents = Pick<OfficialRelease, 'component' | 'objects'>;

function readOwnFiles(folder: string): Contents | undefined {
  const isThere = (file: string): boolean => existsSync(join(folder, file));
  const [component, ...others] = RELEASED_COMPONENTS.filter((name) => FILES[name].some(isThere));
  if (!component) return undefined;
  if (others.length > 0) {
    throw new CannotRun(
      `${folder} mixes the files of ${[component, ...others].join(' and ')}`,
      'Give each release a folder of its own.',
    );
  }
  const missing = FILES[component].filter((file) => !isThere(file));
  if (missing.length > 0) {
    throw new CannotRun(`${folder} lacks ${missing.join(', ')}`, "Download them from the release's page.");
  }
  return { component, objects: FILES[component].flatMap((file) => readObjects(join(folder, file))) };
}

/** Every net-* project also publishes its objects as `release.yaml`. */
function readSharedName(folder: string): Contents {
  const path = join(folder, SHARED_NAME);
  const objects = existsSync(path) ? readObjects(path) : [];
  const labels = labelValues(objects, 'app.kubernetes.io/component');
  const component = RELEASED_COMPONENTS.find((name) => labels.includes(name));
  if (component) return { component, objects };
  throw new CannotRun(
    `${folder} holds no Knative release`,
    `It needs the files of one of these: ${Object.values(FILES)
      .map((files) => files.join(' + '))
      .join(', ')}.`,
  );
}

function readObjects(path: string): Manifest[] {
  return parseManifests(decodeText(readFileSync(path), path), path);
}

function versionIn(objects: readonly Manifest[], folder: string): string {
  const versions = labelValues(objects, VERSION_LABEL).map(bareVersion);
  const [version = ''] = versions;
  if (versions.length === 1 && /^\d+\.\d+\.\d+$/.test(version)) return version;
  throw new CannotRun(
    `the files in ${folder} are not of one release: their version labels say ${versions.join(', ') || 'nothing'}`,
    "Download them all from one release's page.",
  );
}

function labelValues(objects: readonly Manifest[], label: string): string[] {
  return [...new Set(objects.flatMap(({ metadata }) => metadata.labels?.[label] ?? []))];
}
