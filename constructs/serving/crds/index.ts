import type { Construct } from 'constructs';
import { isKind, type Typed } from '../../../core/manifest.js';
import { CORE_FILE, CRDS_FILE } from '../../../releases/files/index.js';
import { atLeast } from '../../../releases/version.js';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import { modelOf } from '../../base/model/part.js';
import { definitionOf } from './definition.js';
import { internalResources } from './internal.js';
import type { Since } from './schema.js';
import { servingResources } from './serving.js';

/** Knative Serving's custom resource definitions. They are cluster-wide, so `namespace` changes nothing. */
export class ServingCrds extends Component {
  constructor(scope: Construct, id: string, props: ComponentProps) {
    const model = modelOf('serving', props, {
      define: ({ model: { objects }, release }) => objects.push(...servingDefinitions(release.version)),
      files: [CRDS_FILE, CORE_FILE],
      select: (object) => isKind(object, 'CustomResourceDefinition'),
    });
    super(scope, id, 'serving-crds', props, model);
  }
}

/** Serving's CRDs at an exact release. None of them names a namespace. */
export function servingDefinitions(release: string): Typed<'CustomResourceDefinition'>[] {
  const since: Since = (version) => atLeast(release, version);
  return [...servingResources(since), ...internalResources(since)].map((resource) =>
    definitionOf(resource, release),
  );
}
