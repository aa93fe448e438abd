import { existsSync, readFileSync } from 'node:fs';
import { upstreamPath, upstreamVersions } from '../upstream.js';
import { eventually } from './eventually.js';
import type { Cluster } from './index.js';

export interface OfficialInstall {
  /** The Serving release, such as 1.22.0. */
  readonly version: string;
  /** @default kourier */
  readonly provider?: 'kourier' | 'istio' | 'contour';
  /** @default the newest of Serving's minor whose files are all at hand */
  readonly netVersion?: string;
  readonly hpa?: boolean;
  /** Changes a file before it is applied, as people do with sed. */
  readonly edit?: (text: string, file: string) => string;
}

const PROVIDERS = {
  kourier: { files: ['kourier.yaml'], namespaces: ['kourier-system'] },
  istio: { files: ['istio.yaml', 'net-istio.yaml'], namespaces: ['istio-system'] },
  contour: {
    files: ['contour.yaml', 'net-contour.yaml'],
    namespaces: ['contour-external', 'contour-internal'],
  },
};

/** Installs the official release files with plain `kubectl apply`, step by step as Knative's guide has it. */
export async function installOfficial(cluster: Cluster, install: OfficialInstall): Promise<void> {
  const { version, provider = 'kourier', edit = (text) => text } = install;
  const { files, namespaces } = PROVIDERS[provider];
  const component = `net-${provider}`;
  const netVersion = install.netVersion ?? newestComplete(component, version, files);

  // A step fails while a webhook or a new kind is not served yet; people then run it again.
  const step = (args: string[], input?: string) =>
    eventually(`kubectl ${args.join(' ')} works`, () => cluster.kubectl(args, input));
  const apply = (...path: [string, string, string]) =>
    step(
      ['apply', '--validate=false', '-f', '-'],
      edit(readFileSync(upstreamPath(...path), 'utf8'), path[2]),
    );
  const waitFor = async (...targets: string[]) => {
    for (const namespace of targets) {
      await step([
        'wait',
        '--for=condition=Available',
        'deployment',
        '--all',
        '-n',
        namespace,
        '--timeout=100s',
      ]);
    }
  };

  await apply('serving', version, 'serving-crds.yaml');
  await apply('serving', version, 'serving-core.yaml');
  await waitFor('knative-serving');
  for (const file of files) {
    await apply(component, netVersion, file);
    if (file === files[0]) await waitFor(...namespaces);
  }
  if (provider !== 'istio') {
    const patch = JSON.stringify({ data: { 'ingress-class': `${provider}.ingress.networking.knative.dev` } });
    await step([
      'patch',
      'configmap/config-network',
      '-n',
      'knative-serving',
      '--type=merge',
      '--patch',
      patch,
    ]);
  }
  if (install.hpa) await apply('serving', version, 'serving-hpa.yaml');
  await waitFor('knative-serving');
}

function newestComplete(component: string, servingVersion: string, files: string[]): string {
  const minor = servingVersion.replace(/\d+$/, '');
  const found = upstreamVersions(component).findLast(
    (version) =>
      version.startsWith(minor) && files.every((file) => existsSync(upstreamPath(component, version, file))),
  );
  if (!found) throw new Error(`No release ${minor}x of ${component} has ${files.join(' and ')}`);
  return found;
}
