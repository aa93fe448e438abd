import { minorsOf } from '../catalog.js';
import { RELEASED_COMPONENTS, type ReleasedComponent } from '../types.js';
import { atLeast } from '../version.js';

const ELECTING: Readonly<Record<ReleasedComponent, readonly string[]>> = {
  serving: ['controller', 'webhook', 'autoscaler', 'autoscaler-hpa'],
  'net-istio': ['net-istio-controller', 'net-istio-webhook'],
  'net-kourier': ['net-kourier-controller'],
  'net-contour': ['net-contour-controller'],
  'net-gateway-api': ['net-gateway-api-controller', 'net-gateway-api-webhook'],
  'net-certmanager': ['net-certmanager-controller', 'net-certmanager-webhook'],
  'net-http01': ['net-http01-controller'],
};

/** The Deployments that take part in leader election, of every component that the release has. */
export function electingDeployments(version: string): string[] {
  // A minor that we do not know is taken to have the components of the newest.
  const minor = minorsOf('serving').findLast((known) => atLeast(version, known)) ?? '';
  return RELEASED_COMPONENTS.filter((component) => minorsOf(component).includes(minor)).flatMap(
    (component) => ELECTING[component],
  );
}

/** The Deployments that run Knative's own code, as a gateway does not. */
export function knativeDeployments(version: string): string[] {
  return ['activator', ...electingDeployments(version)];
}
