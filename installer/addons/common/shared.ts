import { orError, Refused } from '../../../core/errors.js';
import {
  isKind,
  nameOf,
  ofKind,
  podTemplateOf,
  typeOf,
  type Manifest,
  type Typed,
} from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { selects } from '../../../core/selectors.js';
import { listed } from '../../../core/text.js';
import {
  THIRD_PARTIES,
  type ThirdParty,
  type ThirdPartyName,
} from '../../../releases/third-parties/index.js';
import type { Kept } from '../../engine/types.js';
import { ApiError, isAnswer } from '../../kube/api-error.js';
import type { InstallLookups } from './add-on.js';
import { refersTo, usersOf } from './users.js';

/** The facts needed to decide whether others use the software that would be removed. */
export interface SharedScope {
  /** The third parties that go as a whole. */
  readonly leaving: readonly ThirdPartyName[];
  /** The objects of our install, which are nobody else's use. */
  readonly ours: readonly Manifest[];
  /** Objects of users' own charts that have yet to be created. */
  readonly planned: readonly Manifest[];
  /** Removes the software even if others use it. */
  readonly removeShared: boolean;
}

/** A third party, or one object of ours such as a ClusterIssuer, that others use. Its message says what becomes of it. */
export interface InUse extends Kept {
  readonly name: string;
  readonly users: readonly Manifest[];
  /** Why its users cannot be listed. */
  readonly unreadable?: string;
}

/** True for an object of a third party that goes as a whole. */
function isOfLeavingSoftware(object: Manifest, { leaving }: SharedScope): boolean {
  return leaving.some((name) => name === componentOf(object));
}

/** True for an object that stays if others turn out to use it. */
export function mayBeShared(object: Manifest, scope: SharedScope): boolean {
  return (
    isOfLeavingSoftware(object, scope) ||
    isOurPolicy(object) ||
    THIRD_PARTIES.some((party) => isNamedKind(party, object))
  );
}

function isOurPolicy(object: Manifest): boolean {
  return isKind(object, 'NetworkPolicy') && componentOf(object) === 'network-policies';
}

/** Our NetworkPolicies for the pods of `software`. Under default-deny it is cut off without them. */
function policiesFor(software: readonly Manifest[], going: readonly Manifest[]): Manifest[] {
  return ofKind(going.filter(isOurPolicy), 'NetworkPolicy').filter(({ metadata, spec }) =>
    software.some((object) => {
      const pod = object.metadata.namespace === metadata.namespace && podTemplateOf(object);
      return pod && selects(spec?.podSelector, pod.metadata?.labels);
    }),
  );
}

/** Keeps the policies of software that stays whether or not it is in use, as what another program installed does. */
export function keepPoliciesOf(software: readonly Manifest[], going: readonly Manifest[]): Kept[] {
  return policiesFor(software, going).map((policy) => ({
    objects: [policy],
    message: `${nameOf(policy)} stays with the pods that it selects`,
  }));
}

function isNamedKind({ namedKinds = [] }: ThirdParty, object: Manifest): boolean {
  return namedKinds.some(({ type }) => type === typeOf(object));
}

/** Of the objects that would go, those that others use, or may. */
export async function findInUse(
  going: readonly Manifest[],
  scope: SharedScope,
  lookups: InstallLookups,
): Promise<InUse[]> {
  const found = await Promise.all(THIRD_PARTIES.map((party) => inUseOf(party, going, scope, lookups)));
  return found.flat();
}

async function inUseOf(
  party: ThirdParty,
  going: readonly Manifest[],
  scope: SharedScope,
  lookups: InstallLookups,
): Promise<InUse[]> {
  const own = going.filter(
    (object) => componentOf(object) === party.name && isOfLeavingSoftware(object, scope),
  );
  // CRDs and a namespace may outlast the software, and each has a guard of its own.
  const isInstalled = own.some(
    (object) => !isKind(object, 'CustomResourceDefinition') && !isKind(object, 'Namespace'),
  );
  const named = going.filter((object) => isNamedKind(party, object) && !own.includes(object));
  if (!isInstalled && named.length === 0) return [];

  const possible = await orError(ApiError, lookups.possibleUsers(party), isAnswer);
  const unreadable = possible instanceof ApiError ? possible.message : undefined;
  const users =
    possible instanceof ApiError ? [] : usersOf(party, [...possible, ...scope.planned], scope.ours);
  const namespaces = ofKind(going, 'Namespace').filter(
    (namespace) =>
      !own.includes(namespace) && own.some(({ metadata }) => metadata.namespace === namespace.metadata.name),
  );
  return [
    ...(isInstalled
      ? [
          {
            name: party.name,
            objects: [...own, ...namespaces, ...policiesFor(own, going)],
            users,
            unreadable,
          },
        ]
      : []),
    ...named.map((object) => ({
      name: nameOf(object),
      objects: [object],
      users: users.filter((user) => refersTo(party, user, object)),
      unreadable,
    })),
  ]
    .filter((each) => unreadable !== undefined || each.users.length > 0)
    .map((each) => ({ ...each, message: describeUse(each, scope.removeShared) }));
}

/** What becomes of it, and who uses it. */
function describeUse({ name, users, unreadable }: Omit<InUse, 'message'>, removeShared: boolean): string {
  const use = unreadable
    ? `its users cannot be listed (${unreadable})`
    : `it is used by ${listed(users.map(nameOf))}`;
  return removeShared
    ? `${name} is removed, although ${use}`
    : `${name} stays: ${use}; --remove-shared removes it`;
}

/** A gateway that stays keeps its node ports and addresses, so the one that replaces it cannot have them. */
export function addressInUse(wanted: readonly Manifest[], kept: readonly Kept[]): Refused | undefined {
  const asked = new Set(ofKind(wanted, 'Service').flatMap(addressesOf));
  for (const inUse of kept) {
    for (const service of ofKind(inUse.objects, 'Service')) {
      const address = addressesOf(service).find((each) => asked.has(each));
      if (!address) continue;
      return new Refused(
        `${nameOf(service)} holds ${address}, which the configuration gives to another Service, and ${inUse.message}`,
        'Choose another in ingress.service, or add --remove-shared.',
      );
    }
  }
  return undefined;
}

function addressesOf({
  spec: { ports = [], externalIPs = [], loadBalancerIP } = {},
}: Typed<'Service'>): string[] {
  const addresses = [...externalIPs, ...(loadBalancerIP ? [loadBalancerIP] : [])];
  return ports.flatMap(({ port, nodePort }) => [
    ...(nodePort ? [`node port ${nodePort}`] : []),
    ...addresses.map((address) => `port ${port} of ${address}`),
  ]);
}
