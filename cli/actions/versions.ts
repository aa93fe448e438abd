import {
  istioFor,
  minimumKubernetes,
  resolveVersion,
  testedIstio,
  versionsOf,
} from '../../releases/index.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import { minorOf } from '../../releases/version.js';
import type { CommonFlags } from '../flags.js';
import { print, printJson, table } from '../output.js';

interface Release {
  readonly version: string;
  readonly minimumKubernetes: string;
  /** The Istio that is installed by default. */
  readonly istio: string;
  /** False when we know of no Istio that was tested with this minor. */
  readonly istioTested: boolean;
  /** Each provider's default net-* release. */
  readonly providers: Readonly<Record<string, string | null>>;
}

export function versions({ output }: CommonFlags): void {
  const releases = versionsOf('serving').map(describe);
  if (output === 'json') return printJson({ releases });

  const heading = [
    'SERVING',
    'KUBERNETES',
    'ISTIO',
    ...Object.values(PROVIDERS).map(({ component }) => component.toUpperCase()),
  ];
  const rows = releases.map((release) => [
    release.version,
    `${release.minimumKubernetes}+`,
    release.istioTested ? release.istio : `${release.istio}*`,
    ...Object.values(release.providers).map((version) => version ?? '-'),
  ]);
  print(table([heading, ...rows]));
  if (releases.some(({ istioTested }) => !istioTested))
    print("\n* The minor before's: we know of no Istio tested with this one.");
}

function describe(version: string): Release {
  const minor = minorOf(version);
  return {
    version,
    minimumKubernetes: minimumKubernetes(version),
    istio: istioFor(resolveVersion('net-istio', minor) ?? version),
    istioTested: versionsOf('net-istio').some(
      (release) => minorOf(release) === minor && testedIstio(release),
    ),
    providers: Object.fromEntries(
      Object.entries(PROVIDERS).map(([name, { component }]) => [
        name,
        resolveVersion(component, minor) ?? null,
      ]),
    ),
  };
}
