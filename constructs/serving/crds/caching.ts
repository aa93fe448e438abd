import { column, storedVersion, type ApiGroup, type Resource } from './definition.js';
import { localReference } from './pod-fields.js';
import { list, object, strings, type Since } from './schema.js';
import { status } from './status.js';

const group: ApiGroup = { name: 'caching.internal.knative.dev', categories: ['knative-internal', 'caching'] };

/** A hint to pull an image before a pod needs it. */
export function imageResource(since: Since): Resource {
  const spec = { ...strings('image', 'serviceAccountName'), imagePullSecrets: list(localReference(since)) };
  const version = storedVersion('v1alpha1', {
    columns: [column('Image', '.spec.image')],
    spec: object(spec, 'image'),
    status: status(),
  });
  return { group, kind: 'Image', versions: [version] };
}
