import type { KeyPath, Problem } from '../../../core/problem.js';
import { atLeast } from '../../../releases/version.js';
import type { Install } from '../model/install.js';
import type { DerivedAnnotation, ServiceManifest } from '../model/service.js';

/** What the rules judge: the finished Service, escape hatches included. They name the prop behind each field. */
export interface Subject {
  readonly service: ServiceManifest;
  readonly template: ServiceManifest['spec']['template'];
  readonly derived: readonly DerivedAnnotation[];
  /** Without one, whatever some install would take is taken. */
  readonly install: Install | undefined;
}

/** The remedy that names a key of the install. */
export function setKey(configMap: string, key: string, value: string | number | boolean): string {
  const written = typeof value === 'string' ? `'${value}'` : String(value);
  return `give the Knative config: { ${configMap}: { '${key}': ${written} } }`;
}

export function* needsRelease({ install }: Subject, since: string, path: KeyPath): Iterable<Problem> {
  if (!install || atLeast(install.version, since)) return;
  yield {
    path,
    message: `Knative ${install.version} does not take this`,
    remedy: `leave it out, or upgrade to ${since} or later`,
  };
}
