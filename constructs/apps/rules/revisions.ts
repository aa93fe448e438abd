import type { Problem } from '../../../core/problem.js';
import { REVISIONS_ANNOTATION } from '../../../core/revisions.js';
import type { DescribedRevision } from '../model/revisions.js';
import type { ServiceManifest } from '../model/service.js';

// Kubernetes takes 256 KiB of annotations, and `kubectl apply` keeps a second copy of them there.
const MOST_BYTES = 100 * 1024;

/** The descriptions from which `apply` could not make the Revisions. */
export function* descriptionProblems(
  service: ServiceManifest,
  described: readonly DescribedRevision[],
): Iterable<Problem> {
  const current = service.spec.template.metadata?.name;
  for (const { index, path, template } of described) {
    const name = template.metadata?.name;
    const first = described.find((other) => other.template.metadata?.name === name);
    if (!name) {
      const remedy = 'add revision to this share, or leave out template';
      yield { path, message: "a share with no revision goes to the app's latest", remedy };
    } else if (name === current) {
      yield { path, message: `the app's own props describe ${name}`, remedy: 'leave it out' };
    } else if (first && first.index < index) {
      yield {
        path,
        message: `traffic[${first.index}] describes ${name} already`,
        remedy: 'keep one of the two',
      };
    } else if (!current && /^\d{5}$/.test(name.slice(service.metadata.name.length + 1))) {
      const message = `in a new cluster Knative would give the number of ${name} to another Revision`;
      yield { path, message, remedy: "name the app's own Revision, with revision" };
    }
  }
  const bytes = Buffer.byteLength(service.metadata.annotations?.[REVISIONS_ANNOTATION] ?? '');
  if (bytes > MOST_BYTES) {
    const message = `the templates take ${bytes} bytes, and the limit is ${MOST_BYTES}`;
    yield { path: ['traffic'], message, remedy: 'move long values to a ConfigMap, or keep fewer Revisions' };
  }
}
