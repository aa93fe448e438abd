import { Refused } from '../../core/errors.js';
import { isKind, keyOf, nameOf, type Manifest } from '../../core/manifest.js';
import {
  componentOf,
  isDependency,
  isFromManifests,
  isShared,
  isThirdParty,
  isUsersOwn,
  MANAGED_BY_LABEL,
  MANAGER,
} from '../../core/markers.js';
import type { Installation } from '../../core/settings.js';
import { listed } from '../../core/text.js';
import { thirdPartyNamed } from '../../releases/third-parties/index.js';
import { isOurs } from '../engine/ownership.js';
import type { Found, ObjectChange } from '../engine/types.js';
import { installerOf, isAdoptionSource, type AdoptionSource } from '../knative/installers.js';
import type { Survey } from '../knative/plan/types.js';
import { needsAdoption } from './fields.js';

/** The Operator or Helm, where one of them has an object that the installation wants as a whole. */
export function adoptionSourceOf({ objects }: Installation, { live }: Survey): AdoptionSource | undefined {
  return objects
    .filter((object) => !isKind(object, 'Namespace') && !isShared(object))
    .map((object) => {
      const found = live.get(keyOf(object));
      return found && installerOf(found, object)?.id;
    })
    .find(isAdoptionSource);
}

/** Refuses objects that another tool looks after, unless they are being taken from it. */
export function managedElsewhere(
  objects: readonly Manifest[],
  { live }: Found,
  adoptFrom?: AdoptionSource,
): Refused | undefined {
  for (const object of objects.filter((candidate) => !isKind(candidate, 'Namespace'))) {
    const found = live.get(keyOf(object));
    const installer = found && installerOf(found, object);
    if (!installer || installer.id === adoptFrom) continue;
    return new Refused(
      `${installer.name} manages ${nameOf(object)}, and apply will not fight it`,
      [installer.remedy, ...useExistingHints([object])].join('\n'),
    );
  }
  return undefined;
}

/** Refuses objects that we did not install. While no Knative runs, its cluster-wide objects are mere leftovers. */
export function notAdopted(
  objects: readonly Manifest[],
  survey: Survey,
  isKnativeRunning: boolean,
): Refused | undefined {
  const foreign = objects.filter((object) => {
    const live = survey.live.get(keyOf(object));
    if (!live || isKind(object, 'Namespace') || isOurs(live, survey.entries.get(keyOf(object)))) return false;
    // One that we disowned comes back without a flag, and one that a folder of apps has is a conflict.
    if (isUsersOwn(object)) return needsAdoption(live, object);
    return isKnativeRunning || object.metadata.namespace !== undefined || isThirdParty(componentOf(object));
  });
  const example = foreign.find((object) => isKind(object, 'Deployment')) ?? foreign[0];
  if (!example) return undefined;
  const isOurOutput = survey.live.get(keyOf(example))?.metadata.labels?.[MANAGED_BY_LABEL] === MANAGER;
  const subject =
    foreign.length > 1
      ? `${nameOf(example)} and ${foreign.length - 1} more objects were`
      : `${nameOf(example)} was`;
  return new Refused(
    `${subject} installed by other means than \`cdk8s-knative apply\``,
    [
      foreign.every(isFromManifests)
        ? 'Review `cdk8s-knative diff`, then add --adopt to take over what manifests names; or remove it from there.'
        : isOurOutput
          ? 'They are our own files, applied with kubectl. Add --adopt to take them over.'
          : 'Describe the install with `cdk8s-knative init --from-cluster`, review `cdk8s-knative diff`, then take it over with `apply --adopt`.',
      ...useExistingHints(foreign),
    ].join('\n'),
  );
}

function useExistingHints(objects: readonly Manifest[]): string[] {
  return [...new Set(objects.map(componentOf))]
    .filter(isDependency)
    .map(
      (component) =>
        `To use the ${component} that is there as it is, set ${thirdPartyNamed(component).configKey.join('.')}.install to existing.`,
    );
}

export function appsNotAdopted(objects: readonly ObjectChange[]): Refused | undefined {
  const names = objects.filter(({ adoption }) => adoption).map(({ object }) => nameOf(object));
  if (names.length === 0) return undefined;
  return new Refused(
    `the cluster has ${listed(names)} from other means than \`cdk8s-knative apply\``,
    'Review `cdk8s-knative diff`, then take over with `apply --adopt`.',
  );
}
