import type { Construct } from 'constructs';
import { ofKind } from '../../../core/manifest.js';
import { componentOf, type ComponentName } from '../../../core/markers.js';
import { THIRD_PARTIES } from '../../../releases/third-parties/index.js';
import { finishedObjects } from '../../base/api-object.js';
import { Component, sharedNamespace } from '../../base/component.js';
import type { Customization } from '../../base/customize/props.js';
import type { Feature } from '../../base/feature.js';

const BUILT_IN = /^(default|kube-(system|public|node-lease))$/;

/** Someone may have made them beforehand, for a pull secret say, so they are never deleted. */
class MissingNamespaces extends Component {
  constructor(scope: Construct, party: ComponentName, props: Customization, names: readonly string[]) {
    super(scope, `${party}-namespaces`, party, props, {
      objects: names.map((name) => sharedNamespace(name)),
    });
  }
}

/** The namespaces that a third party's objects are in. A rendered chart has none, nor has istioctl's output. */
export const missingNamespaces: Feature = {
  add(scope, { thirdParty, props }) {
    const parties = THIRD_PARTIES.filter(({ prop }) => thirdParty[prop]);
    const objects = parties.length > 0 ? finishedObjects(scope) : [];
    const made = new Set(ofKind(objects, 'Namespace').map(({ metadata }) => metadata.name));
    for (const { name: party } of parties) {
      const used = objects.flatMap(
        (object) => (componentOf(object) === party && object.metadata.namespace) || [],
      );
      const missing = [...new Set(used)].filter((name) => !made.has(name) && !BUILT_IN.test(name));
      if (missing.length > 0) new MissingNamespaces(scope, party, props, missing);
      for (const name of missing) made.add(name);
    }
  },
};
