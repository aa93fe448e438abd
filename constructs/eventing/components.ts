import type { Construct } from 'constructs';
import type { EventingConfig } from '../../config/types.js';
import { containersOf, isKind, ofKind, type Manifest } from '../../core/manifest.js';
import { VERSION_LABEL } from '../../core/markers.js';
import { InvalidConfiguration } from '../../core/problem.js';
import { EVENTING, EVENTING_CONTROLLER, EVENTING_NAMESPACE } from '../../releases/third-parties/eventing.js';
import { bareVersion } from '../../releases/version.js';
import { Component } from '../base/component.js';
import { ThirdPartyComponent, type ThirdPartyProps } from '../base/third-party/index.js';
import { prepareManifest } from '../base/third-party/prepare.js';
import { configure } from './config.js';
import { EVENTING_IMAGES } from './images.js';

export interface EventingProps extends Omit<ThirdPartyProps, 'config'> {
  /**
   * Keys of Eventing's ConfigMaps, named with or without `config-`.
   * @default none
   */
  readonly config?: EventingConfig['config'];
}

/** Knative Eventing, from its release files. Their migration Job ends an upgrade, and so is left out. */
export class Eventing extends ThirdPartyComponent {
  constructor(scope: Construct, id: string, props: EventingProps) {
    super(scope, id, EVENTING, props, {
      imageRules: EVENTING_IMAGES,
      adapt(objects) {
        const problems = configure(objects, props.config);
        if (problems.length > 0) throw new InvalidConfiguration(problems);
        return objects.filter((object) => !isKind(object, 'Job'));
      },
    });
  }
}

/** The migration Job as part of the output, for an engine that has no `upgrade` to run it. */
export class EventingJobs extends Component {
  constructor(scope: Construct, id: string, props: ThirdPartyProps) {
    super(scope, id, 'post-install', props, { objects: migrationJobs(props.objects) });
  }
}

/** The Jobs of the release's files, each named by the release so that it can be applied. */
export function migrationJobs(objects: readonly Manifest[]): Manifest[] {
  const crds = ofKind(objects, 'CustomResourceDefinition').map(({ metadata }) => metadata.name);
  const release = releaseIn(objects);
  return prepareManifest(ofKind(objects, 'Job'), EVENTING_NAMESPACE).map((job) => {
    if (release) job.metadata.name += `-${release.replaceAll('.', '-')}`;
    // Before 1.18 it fails on a CRD that is not there, such as the in-memory channel's.
    for (const container of containersOf(job))
      container.args &&= container.args.filter((arg) => !arg.endsWith('.knative.dev') || crds.includes(arg));
    return job;
  });
}

/** The release that the files name. A build from source names none. */
export function releaseIn(objects: readonly Manifest[]): string | undefined {
  const controller = ofKind(objects, 'Deployment').find(
    ({ metadata }) => metadata.name === EVENTING_CONTROLLER,
  );
  return /^\d+\.\d+\.\d+$/.exec(bareVersion(controller?.metadata.labels?.[VERSION_LABEL] ?? ''))?.[0];
}
