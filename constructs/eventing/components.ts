import type { Construct } from 'constructs';
import type { EventingConfig } from '../../config/types.js';
import { containersOf, findNamed, isKind, ofKind, type Manifest } from '../../core/manifest.js';
import { VERSION_LABEL } from '../../core/markers.js';
import { InvalidConfiguration } from '../../core/problem.js';
import {
  EVENTING,
  EVENTING_CONTROLLER,
  EVENTING_NAMESPACE,
  NO_CONNECTOR,
  EVENTING_RELEASES,
} from '../../releases/third-parties/eventing.js';
import { bareVersion } from '../../releases/version.js';
import { Component } from '../base/component.js';
import { fieldSite, type ImageRules } from '../base/customize/images.js';
import { ThirdPartyComponent, type ThirdPartyProps } from '../base/third-party/index.js';
import { prepareManifest } from '../base/third-party/prepare.js';
import { trustOwnCa } from '../tls/eventing.js';
import { configure } from './config.js';
import { drainEventPath } from './drain.js';

const NEWEST_RELEASE = EVENTING_RELEASES.at(-1) ?? '';

/** The keys of `registry.images` for the variables whose own names would mislead. */
const KEYS: Readonly<Record<string, string>> = {
  APISERVER_RA_IMAGE: 'apiserver-receive-adapter',
  DISPATCHER_IMAGE: 'imc-dispatcher',
};

/** Eventing's controllers start pods from images that variables and ConfigMaps name. */
const EVENTING_IMAGES: ImageRules = {
  sites: (objects) => [
    ...objects
      .flatMap(containersOf)
      .flatMap(({ env = [] }) => env)
      .filter(({ name }) => name.endsWith('_IMAGE'))
      .flatMap((variable) => fieldSite(variable, 'value', KEYS[variable.name] ?? keyFor(variable.name))),
    ...connectorImages(objects)
      .flatMap((data) => Object.keys(data).flatMap((key) => fieldSite(data, key, key)))
      .filter(({ image }) => image !== NO_CONNECTOR),
  ],
};

export interface EventingProps extends Omit<ThirdPartyProps, 'config'> {
  /**
   * Keys of Eventing's ConfigMaps, named with or without `config-`.
   * @default none
   */
  readonly config?: EventingConfig['config'];
  /**
   * With `false`, the images of the optional sources, sinks and transformers are left out.
   * @default true
   */
  readonly connectors?: boolean;
  /**
   * The install gives its servers certificates.
   * @internal
   */
  readonly hasCertificates?: boolean;
}

/** Knative Eventing, from its release files. Their migration Job ends an upgrade, and so is left out. */
export class Eventing extends ThirdPartyComponent {
  constructor(scope: Construct, id: string, props: EventingProps) {
    super(scope, id, EVENTING, props, {
      imageRules: EVENTING_IMAGES,
      adapt(objects) {
        if (props.connectors === false) leaveOutConnectors(objects);
        if (props.hasCertificates) trustOwnCa(objects);
        const release = releaseIn(objects) ?? NEWEST_RELEASE;
        const problems = configure(objects, release, props.config);
        if (problems.length > 0) throw new InvalidConfiguration(problems);
        drainEventPath(objects, release, props.kubernetes);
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
  const controller = findNamed(objects, 'Deployment', EVENTING_CONTROLLER);
  return /^\d+\.\d+\.\d+$/.exec(bareVersion(controller?.metadata.labels?.[VERSION_LABEL] ?? ''))?.[0];
}

/** The keys of the ConfigMaps that name the images of sources, sinks and transformers. */
function connectorImages(objects: readonly Manifest[]): Record<string, string>[] {
  return ofKind(objects, 'ConfigMap')
    .filter(({ metadata }) => metadata.name.endsWith('-images'))
    .map(({ data = {} }) => data);
}

function leaveOutConnectors(objects: readonly Manifest[]): void {
  for (const data of connectorImages(objects)) for (const key of Object.keys(data)) data[key] = NO_CONNECTOR;
}

/** `auth-proxy` for `AUTH_PROXY_IMAGE`. */
function keyFor(variable: string): string {
  return variable
    .replace(/_IMAGE$/, '')
    .toLowerCase()
    .replaceAll('_', '-');
}
