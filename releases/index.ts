export {
  defaultRelease,
  imagesOf,
  isKnown,
  isKnownMinor,
  istioFor,
  minorsOf,
  releaseNamed,
  resolveVersion,
  testedIstio,
  versionsOf,
} from './catalog.js';
export { certManagerFor, minimumKubernetes } from './minors.js';
export { RELEASED_COMPONENTS, type ReleasedComponent } from './types.js';
