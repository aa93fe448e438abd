import type { Manifest } from '../../../core/manifest.js';
import {
  COMPONENT_LABEL,
  isDependency,
  isShared,
  isThirdParty,
  MANAGED_BY_LABEL,
  MANAGER,
  PHASE_LABEL,
  phaseOf,
  type ComponentName,
} from '../../../core/markers.js';
import type { ImagePair } from '../../../core/mirror.js';
import type { Problem } from '../../../core/problem.js';
import { setConfigKeys } from '../edit/config-maps.js';
import { applyPatches, takeDeleted } from '../edit/patches.js';
import { prepareForEngine } from '../gitops/index.js';
import { configureWorkloads } from '../workloads/index.js';
import {
  imagesAfterEdits,
  replaceableImages,
  replacementsIn,
  rewriteImages,
  type Replacement,
  type ImageRules,
} from './images.js';
import { restrictPods } from './pod-security.js';
import { addPullSecrets, fitOpenShift, setKnativeEnvironment } from './pods.js';
import type { Customization } from './props.js';

export interface Customizable {
  readonly objects: Manifest[];
  /** Applies the settings that only this component reads, before those of `workloads`. */
  readonly configure?: (objects: Manifest[]) => void;
  /** Where it names images, other than in its containers. */
  readonly imageRules?: ImageRules;
}

export interface Customized {
  readonly objects: readonly Manifest[];
  /** What patches have left out. */
  readonly deleted: readonly Manifest[];
  readonly problems: readonly Problem[];
  /** Every image that `finished` can pull: these objects, after any escape hatch. */
  images(finished: readonly Manifest[]): ImagePair[];
  /** The keys of `registry.images` that reach these objects. */
  imageKeys(): string[];
  readonly replacements: readonly Replacement[];
}

/** Applies a user's settings to a component's objects, in place. */
export function customize(
  { objects, configure, imageRules }: Customizable,
  component: ComponentName,
  settings: Customization,
): Customized {
  const { registry } = settings;
  if (!isThirdParty(component)) setConfigKeys(objects, settings.config);
  if (!isDependency(component)) setKnativeEnvironment(objects, settings);
  configure?.(objects);
  if (settings.platform === 'openshift') fitOpenShift(objects);
  if (settings.podSecurity && component !== 'manifests') restrictPods(objects);
  addPullSecrets(objects, registry?.pullSecrets);
  const problems = configureWorkloads(objects, settings);
  const replacements = replacementsIn(objects, registry, imageRules);
  const images = rewriteImages(objects, registry, imageRules);
  for (const object of objects) mark(object, component);
  const followPatches = settings.gitops && prepareForEngine(objects, settings.gitops.engine, settings.config);

  const unpatched = { objects: [...objects], images };
  problems.push(...applyPatches(objects, settings.patches));
  followPatches?.();
  return {
    objects,
    deleted: takeDeleted(objects, settings.patches),
    problems,
    replacements,
    images: (finished) => imagesAfterEdits(unpatched, finished, registry, imageRules),
    imageKeys: () => (component === 'manifests' ? [] : replaceableImages(objects, imageRules)),
  };
}

function mark(object: Manifest, component: ComponentName): void {
  const labels: Record<string, string> = { ...object.metadata.labels, [COMPONENT_LABEL]: component };
  object.metadata.labels = labels;
  labels[PHASE_LABEL] = phaseOf(object);
  if (!isShared(object)) labels[MANAGED_BY_LABEL] = MANAGER;
}
