import { behindFlag, dataReference, podList } from './pod-fields.js';
import {
  atomic,
  boolean,
  int32,
  int64,
  object,
  open,
  quantity,
  string,
  strings,
  type Schema,
  type Since,
} from './schema.js';

/** The kinds of volume that Knative allows. */
export function volume(since: Since): Schema {
  const fields = {
    name: string(),
    configMap: dataReference(since, { defaultMode: int32(), items: keyFiles(since) }),
    secret: object({
      secretName: string(),
      optional: boolean(),
      defaultMode: int32(),
      items: keyFiles(since),
    }),
    projected: object({ defaultMode: int32(), sources: podList(since, projection(since)) }),
    emptyDir: behindFlag('volumes-emptydir', open()),
    persistentVolumeClaim: behindFlag('persistent-volume-claim', open()),
    ...(since('1.17') && { hostPath: behindFlag('volumes-hostpath', open()) }),
    ...(since('1.18') && { csi: behindFlag('volumes-csi', open()) }),
    ...(since('1.19') && { image: behindFlag('volumes-image', open()) }),
    ...(since('1.23') && { ephemeral: behindFlag('volumes-ephemeral', open()) }),
  };
  return object(fields, 'name');
}

function keyFiles(since: Since): Schema {
  return podList(since, object({ ...strings('key', 'path'), mode: int32() }, 'key', 'path'));
}

function projection(since: Since): Schema {
  return object({
    configMap: dataReference(since, { items: keyFiles(since) }),
    secret: dataReference(since, { items: keyFiles(since) }),
    downwardAPI: object({ items: podList(since, downwardFile()) }),
    serviceAccountToken: object({ ...strings('path', 'audience'), expirationSeconds: int64() }, 'path'),
  });
}

function downwardFile(): Schema {
  const resource = object({ ...strings('containerName', 'resource'), divisor: quantity() }, 'resource');
  const fieldRef = atomic(object(strings('apiVersion', 'fieldPath'), 'fieldPath'));
  return object({ path: string(), mode: int32(), fieldRef, resourceFieldRef: atomic(resource) }, 'path');
}
