import type { Construct } from 'constructs';
import type { Typed } from '../../../core/manifest.js';
import { atLeast } from '../../../releases/version.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import { Release } from '../../base/model/release.js';
import { versionOf } from '../../base/props/single.js';
import { definitionOf } from './definition.js';
import { internalResources } from './internal.js';
import type { Since } from './schema.js';
import { servingResources } from './serving.js';

/** Knative Serving's custom resource definitions. They are cluster-wide, so `namespace` changes nothing. */
export class ServingCrds extends Component {
  constructor(scope: Construct, id: string, props: ComponentProps) {
    super(scope, id, 'serving-crds', props, {
      objects: servingDefinitions(new Release('serving', versionOf('serving', props)).version),
    });
  }
}

/** Serving's CRDs at an exact release. None of them names a namespace. */
export function servingDefinitions(release: string): Typed<'CustomResourceDefinition'>[] {
  const since: Since = (version) => atLeast(release, version);
  return [...servingResources(since), ...internalResources(since)].map((resource) =>
    definitionOf(resource, release),
  );
}
