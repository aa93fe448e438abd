import { configMapData, type Manifest } from './manifest.js';

/** The keys of `config-network` that turn each kind of TLS on: the present name, and then the older ones. */
const SWITCHES = {
  external: ['external-domain-tls', 'auto-tls', 'autoTLS'],
  clusterLocal: ['cluster-local-domain-tls'],
  internal: ['system-internal-tls', 'internal-encryption'],
} as const;

export const WILDCARD_SELECTOR = 'namespace-wildcard-cert-selector';

export type TlsKind = keyof typeof SWITCHES;

export function isEnabled(value = ''): boolean {
  return /^(enabled|true)$/i.test(value);
}

/** The key of `config-network` that turns one of these kinds of TLS on, if any does. */
export function tlsSwitchOn(
  network: Readonly<Record<string, string | undefined>>,
  ...kinds: TlsKind[]
): string | undefined {
  const read = (kind: TlsKind): readonly string[] =>
    // Knative takes either name of the internal switch, and only the newest that is set of the external one.
    kind === 'external' ? SWITCHES.external.filter((key) => key in network).slice(0, 1) : SWITCHES[kind];
  return kinds.flatMap(read).find((key) => isEnabled(network[key]));
}

/** Whether an install's objects turn one of them on. */
export function hasTls(objects: readonly Manifest[], ...kinds: TlsKind[]): boolean {
  return tlsSwitchOn(configMapData(objects, 'config-network'), ...kinds) !== undefined;
}
