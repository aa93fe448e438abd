import { Construct } from 'constructs';
import type { Manifest } from '../../core/manifest.js';
import type { ComponentName } from '../../core/markers.js';
import { formatProblem } from '../../core/problem.js';
import { customize, type Customized } from './customize/index.js';
import { ManifestObject } from './manifest-object.js';
import type { Customization } from './customize/props.js';

/** A part of an install. Ours or a third party's, its objects go through the same customization. */
export abstract class Component extends Construct {
  /** The finished objects. */
  readonly manifests: readonly Manifest[];
  /** @internal */
  readonly outcome: Customized;

  /** Takes over `objects`, and changes them in place. */
  protected constructor(
    scope: Construct,
    id: string,
    name: ComponentName,
    settings: Customization,
    objects: Manifest[],
  ) {
    super(scope, id);
    this.outcome = customize(objects, name, settings);
    this.manifests = objects;
    for (const object of objects) new ManifestObject(this, object);
    this.node.addValidation({ validate: () => this.outcome.problems.map(formatProblem) });
  }
}
