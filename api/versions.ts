import { istioFor, minimumKubernetes, resolveVersion, testedIstio, versionsOf } from '../releases/index.js';
import { PROVIDERS } from '../releases/providers/index.js';
import { minorOf } from '../releases/version.js';

export interface Release {
  readonly version: string;
  readonly minimumKubernetes: string;
  /** The Istio that is installed by default. */
  readonly istio: string;
  /** False when we know of no Istio that was tested with this minor. */
  readonly istioTested: boolean;
  /** Each provider's default net-* release. */
  readonly providers: Readonly<Record<string, string | null>>;
}

/** The releases that we know, oldest first. */
export function versions(): { releases: Release[] } {
  return { releases: versionsOf('serving').map(describe) };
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
