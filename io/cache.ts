import { resolve } from 'node:path';
import envPaths from 'env-paths';

/** A path in the user's cache, which holds downloaded manifests and tools. */
export function cachePath(...parts: string[]): string {
  return resolve(
    process.env.CDK8S_KNATIVE_CACHE || envPaths('cdk8s-knative', { suffix: '' }).cache,
    ...parts,
  );
}
