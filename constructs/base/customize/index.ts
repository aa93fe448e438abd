import type { Manifest } from '../../../core/manifest.js';
import {
  COMPONENT_LABEL,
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
import type { Customization } from './props.js';
import { prepareForEngine } from '../gitops/index.js';
import { configureController } from '../../serving/core/controller-settings.js';
import { setConfigKeys } from '../edit/config-maps.js';
import { rewriteImages } from './images.js';
import { setKnativeEnvironment } from './knative-environment.js';
import { fitOpenShift } from './openshift.js';
import { applyPatches } from '../edit/patches.js';
import { addPullSecrets } from './pull-secrets.js';
import { configureWorkloads } from '../workloads/index.js';

export interface Customized {
  readonly images: readonly ImagePair[];
  readonly problems: readonly Problem[];
}

/** Applies a user's settings to a component's objects, in place. */
export function customize(
  objects: Manifest[],
  component: ComponentName,
  settings: Customization,
): Customized {
  if (!isThirdParty(component)) {
    setConfigKeys(objects, settings.config);
    setKnativeEnvironment(objects, settings);
  }
  if (component === 'serving-core') configureController(objects, settings);
  if (settings.platform === 'openshift') fitOpenShift(objects);
  addPullSecrets(objects, settings.registry?.pullSecrets);
  const problems = configureWorkloads(objects, settings);
  const images = rewriteImages(objects, settings.registry);
  for (const object of objects) mark(object, component);
  if (settings.gitops) prepareForEngine(objects, settings.gitops.engine, settings.config);

  if (!settings.patches?.length) return { images, problems };
  problems.push(...applyPatches(objects, settings.patches));
  return { images: imagesAfterPatches(objects, images, settings), problems };
}

function mark(object: Manifest, component: ComponentName): void {
  const labels: Record<string, string> = { ...object.metadata.labels, [COMPONENT_LABEL]: component };
  object.metadata.labels = labels;
  labels[PHASE_LABEL] = phaseOf(object);
  if (!isShared(object)) labels[MANAGED_BY_LABEL] = MANAGER;
}

/** A patch comes last, so an image that it names is pulled as written. */
function imagesAfterPatches(
  objects: Manifest[],
  before: readonly ImagePair[],
  { registry }: Customization,
): ImagePair[] {
  const keepsNames = registry?.rewrite === false;
  const present = rewriteImages(objects, keepsNames ? { ...registry, images: {} } : {});
  return keepsNames
    ? present
    : present.map((image) => before.find(({ target }) => target === image.source) ?? image);
}
