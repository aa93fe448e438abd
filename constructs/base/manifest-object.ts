import { ApiObject, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { keyOf, type Manifest } from '../../core/manifest.js';

/** A finished manifest as a CDK8s object. */
export class ManifestObject extends ApiObject {
  constructor(scope: Construct, manifest: Manifest) {
    super(scope, keyOf(manifest), manifest);
    // A chart stamps its namespace on cluster-scoped objects too.
    if (this.chart.namespace && !manifest.metadata.namespace) {
      this.addJsonPatch(JsonPatch.remove('/metadata/namespace'));
    }
  }
}
