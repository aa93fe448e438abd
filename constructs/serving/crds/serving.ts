import {
  column,
  readyColumns,
  status,
  storedVersion,
  type ApiGroup,
  type Column,
  type Resource,
  type ResourceShape,
} from './definition.js';
import { revisionSpec } from './revision-spec.js';
import {
  boolean,
  described,
  int32,
  int64,
  list,
  mapOf,
  object,
  open,
  string,
  type Fields,
  type Schema,
  type Since,
} from './schema.js';

const group: ApiGroup = { name: 'serving.knative.dev', categories: ['all', 'knative', 'serving'] };

const urlColumn = (): Column => column('URL', '.status.url');

const latestColumns = (): Column[] => [
  column('LatestCreated', '.status.latestCreatedRevisionName'),
  column('LatestReady', '.status.latestReadyRevisionName'),
];

/** The resources that Knative's users work with. */
export function servingResources(since: Since): Resource[] {
  return [service, configuration, route, revision, domainMapping].map((resource) => resource(since));
}

function service(since: Since): Resource {
  const v1 = storedVersion('v1', {
    description: 'An application that scales with its requests. It owns a Configuration and a Route.',
    columns: [urlColumn(), ...latestColumns(), ...readyColumns()],
    spec: described(
      'What to run, and where requests go.',
      object({ ...configurationSpec(since), ...routeSpec() }),
    ),
    status: status({ ...configurationStatus(), ...routeStatus(since) }),
  });
  const shortNames = ['kservice', 'ksvc'];
  return { group, kind: 'Service', shortNames, ducks: ['addressable', 'podspecable'], versions: [v1] };
}

function configuration(since: Since): Resource {
  const v1 = storedVersion('v1', {
    description: 'Keeps a history of Revisions, one for each change to its template.',
    columns: [...latestColumns(), ...readyColumns()],
    spec: described('What to run.', object(configurationSpec(since))),
    status: status(configurationStatus()),
  });
  return {
    group,
    kind: 'Configuration',
    shortNames: ['config', 'cfg'],
    ducks: ['podspecable'],
    versions: [v1],
  };
}

function route(since: Since): Resource {
  const v1 = storedVersion('v1', {
    description: 'A URL whose requests are split between Revisions.',
    columns: [urlColumn(), ...readyColumns()],
    spec: described('Where requests go.', object(routeSpec())),
    status: status(routeStatus(since)),
  });
  return { group, kind: 'Route', shortNames: ['rt'], ducks: ['addressable'], versions: [v1] };
}

function revision(since: Since): Resource {
  const labelColumn = (name: string, label: string): Column =>
    column(name, String.raw`.metadata.labels['serving\.knative\.dev/${label}']`);
  const hasServiceColumn = !since('1.13.2') || (since('1.14.0') && !since('1.14.1'));
  const v1 = storedVersion('v1', {
    description: 'One version of an application. A Configuration creates it, and it never changes.',
    columns: [
      labelColumn('Config Name', 'configuration'),
      ...(hasServiceColumn ? [column('K8s Service Name', '.status.serviceName')] : []),
      labelColumn('Generation', 'configurationGeneration'),
      ...readyColumns(),
      column('Actual Replicas', '.status.actualReplicas', 'integer'),
      column('Desired Replicas', '.status.desiredReplicas', 'integer'),
    ],
    spec: revisionSpec(since),
    status: status({
      actualReplicas: int32('How many pods are ready.'),
      desiredReplicas: int32('How many pods the autoscaler wants.'),
      containerStatuses: resolvedImages('container'),
      initContainerStatuses: resolvedImages('init container'),
      logUrl: string('A link to the logs, from the template in config-observability.'),
    }),
  });
  return { group, kind: 'Revision', shortNames: ['rev'], versions: [v1] };
}

function resolvedImages(owner: string): Schema {
  const image = object({
    name: string(`Which ${owner}.`),
    imageDigest: string('Its image by digest. Empty for a registry whose tags are not resolved.'),
  });
  return described(`The image that each ${owner} was pinned to.`, list(image));
}

function domainMapping(since: Since): Resource {
  const versions = [storedVersion('v1beta1', domainMappingShape(since))];
  if (!since('1.12')) {
    const { columns, ...shape } = domainMappingShape(since);
    versions.push({
      ...storedVersion('v1alpha1', since('1.11.5') ? shape : { ...shape, columns }),
      storage: false,
      deprecated: true,
    });
  }
  return { group, kind: 'DomainMapping', shortNames: ['dm'], versions };
}

function domainMappingShape(since: Since): ResourceShape {
  const target = {
    apiVersion: string("The target's API version, such as serving.knative.dev/v1."),
    group: string("The target's API group, for when apiVersion is left out."),
    kind: string("The target's kind, such as Service."),
    name: string("The target's name."),
    namespace: string("The target's namespace, which must be this mapping's own."),
    address: string('Picks one by name, where the target has several addresses.'),
  };
  const secretName = string('A TLS Secret in the same namespace.');
  const spec = {
    ref: described('What answers on the domain.', object(target, 'kind', 'name')),
    tls: described('Your own certificate, in place of an issued one.', object({ secretName }, 'secretName')),
  };
  return {
    description: 'Serves a Service on another domain. The name of this object is the domain.',
    columns: [urlColumn(), ...readyColumns()],
    spec: described('Where requests for the domain go.', object(spec, 'ref')),
    status: status({ url: string('The domain as a URL.'), address: address(since) }),
  };
}

// A Service has the fields of a Configuration and those of a Route.

function configurationSpec(since: Since): Fields {
  const metadata = object({
    name: string("The Revision's name, new with every change. Generated when absent."),
    namespace: string("Has no effect: a Revision lives in its owner's namespace."),
    labels: described('Labels for the Revision and its pods.', mapOf(string())),
    annotations: described('Annotations for the Revision, such as its scaling bounds.', mapOf(string())),
    finalizers: described('Finalizers for the Revision.', list(string())),
  });
  const template = object({
    metadata: described('Name, labels and annotations of the next Revision.', open(metadata)),
    spec: revisionSpec(since),
  });
  return { template: described('Each change here creates a Revision.', template) };
}

const configurationStatus = (): Fields => ({
  latestCreatedRevisionName: string('The newest Revision, ready or not.'),
  latestReadyRevisionName: string('The newest Revision that became ready.'),
});

const routeSpec = (): Fields => ({
  traffic: described('How to split requests between Revisions. The shares add up to 100.', list(target())),
});

const routeStatus = (since: Since): Fields => ({
  url: string('Where clients send requests.'),
  address: address(since),
  traffic: described('The split in force, with each target resolved to a Revision.', list(target())),
});

function target(): Schema {
  return object({
    percent: int64("This target's share of the requests, from 0 to 100."),
    revisionName: string('Pins the target to this Revision.'),
    latestRevision: boolean('True follows the newest ready Revision. Not together with revisionName.'),
    configurationName: string("In a Route's spec, follows the newest ready Revision of this Configuration."),
    tag: string('Gives the target a URL of its own, whatever its share.'),
    url: string('The URL of a tagged target. Only in the status.'),
  });
}

function address(since: Since): Schema {
  const fields = {
    url: string('The URL to call.'),
    name: string('Tells this address from others of the same resource.'),
    CACerts: string('The authorities, as PEM, that a client of this URL should trust.'),
    ...(since('1.12') && { audience: string('The audience that an OIDC token for this URL must name.') }),
  };
  return described(
    'Where other workloads in the cluster, such as event sources, send requests.',
    object(fields),
  );
}
