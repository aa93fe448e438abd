export const RELEASED_COMPONENTS = [
  'serving',
  'net-istio',
  'net-kourier',
  'net-contour',
  'net-gateway-api',
  'net-certmanager',
  'net-http01',
] as const;

/** A project that Knative releases under version numbers of its own. */
export type ReleasedComponent = (typeof RELEASED_COMPONENTS)[number];

/** What one release's files say. */
export interface ReleaseRecord {
  /** Image references, by the last segment of their path. */
  readonly images: Readonly<Record<string, string>>;
  /** The version inside net-istio's `istio.yaml`, and that file's checksum. */
  readonly istio?: { readonly version: string; readonly sha256: string };
}

export type Records = Readonly<Record<ReleasedComponent, Readonly<Record<string, ReleaseRecord>>>>;

/** What a minor of Serving needs. Its release files do not say, so this comes from its source. */
export interface MinorFacts {
  /** The oldest Kubernetes that its pods start on. */
  readonly kubernetes: string;
  /** The cert-manager that it is tested with. */
  readonly certManager: string;
}

export interface NamespacedName {
  readonly namespace: string;
  readonly name: string;
}
