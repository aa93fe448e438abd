import type { Construct } from 'constructs';
import { Component } from '../../base/component.js';
import type { ComponentProps } from '../../base/customize/props.js';
import { Release } from '../../base/model/release.js';
import { servingDefinitions } from './definitions.js';

/** Knative Serving's custom resource definitions. They are cluster-wide, so `namespace` changes nothing. */
export class ServingCrds extends Component {
  constructor(scope: Construct, id: string, props: ComponentProps) {
    super(scope, id, 'serving-crds', props, {
      objects: servingDefinitions(new Release('serving', props.version).version),
    });
  }
}
