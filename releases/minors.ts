import type { MinorFacts } from './types.js';
import { atLeast } from './version.js';

/** The release that replaced OpenCensus with OpenTelemetry. */
export const OTEL = '1.19';

/** Their exporter appends a unit such as `{pod}` to a metric's name. */
export const MISNAMING_RELEASES = ['1.19.0', '1.19.1'];

const OLDEST: MinorFacts = { kubernetes: '1.25', certManager: '1.8.0' };

export const MINORS: Readonly<Record<string, MinorFacts>> = {
  '1.11': OLDEST,
  '1.12': { kubernetes: '1.26', certManager: '1.13.0' },
  '1.13': { kubernetes: '1.27', certManager: '1.13.0' },
  '1.14': { kubernetes: '1.28', certManager: '1.14.4' },
  '1.15': { kubernetes: '1.28', certManager: '1.14.4' },
  '1.16': { kubernetes: '1.28', certManager: '1.14.4' },
  '1.17': { kubernetes: '1.30', certManager: '1.14.4' },
  '1.18': { kubernetes: '1.31', certManager: '1.14.4' },
  '1.19': { kubernetes: '1.32', certManager: '1.18.0' },
  '1.20': { kubernetes: '1.32', certManager: '1.18.0' },
  '1.21': { kubernetes: '1.33', certManager: '1.18.0' },
  '1.22': { kubernetes: '1.34', certManager: '1.18.0' },
  '1.23': { kubernetes: '1.34', certManager: '1.18.0' },
};

/** A cluster may run a release that we do not know: it gets the nearest minor's facts. */
function factsOf(version: string): MinorFacts {
  return Object.entries(MINORS).findLast(([minor]) => atLeast(version, minor))?.[1] ?? OLDEST;
}

/** The oldest Kubernetes minor that a release starts on, such as `1.34`. */
export function minimumKubernetes(version: string): string {
  return factsOf(version).kubernetes;
}

/** The cert-manager version that a Serving release is tested with. */
export function certManagerFor(servingVersion: string): string {
  return factsOf(servingVersion).certManager;
}
