import { revisionSpec } from './revision-spec.js';
import {
  boolean,
  described,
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

// A Service has the fields of a Configuration and those of a Route.

export function configurationSpec(since: Since): Fields {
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

export const configurationStatus = (): Fields => ({
  latestCreatedRevisionName: string('The newest Revision, ready or not.'),
  latestReadyRevisionName: string('The newest Revision that became ready.'),
});

export const routeSpec = (): Fields => ({
  traffic: described('How to split requests between Revisions. The shares add up to 100.', list(target())),
});

export const routeStatus = (since: Since): Fields => ({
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

export function address(since: Since): Schema {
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
