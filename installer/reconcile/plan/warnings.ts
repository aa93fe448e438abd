import { keyOf, nameOf } from '../../../core/manifest.js';
import { MAGIC_DOMAIN, type Installation } from '../../../core/settings.js';
import { magicDomainOf } from '../../state/domains.js';
import { KEEP_ANNOTATION, overriddenFields } from '../../state/kept-fields.js';
import { rolledBy } from './effects.js';
import { liveGateway } from './magic-domain.js';
import type { ObjectChange, Survey } from './types.js';

export function* warningsFor(
  { settings, objects: configured }: Installation,
  objects: readonly ObjectChange[],
  { inventory, live }: Survey,
  removesIstioctl: boolean,
): Iterable<string> {
  const adopted = objects.filter(({ isTakenOver }) => isTakenOver);
  const rolled = rolledBy(adopted);
  for (const { object } of adopted.filter(({ object }) => rolled.has(keyOf(object)))) {
    yield `the configuration differs from the running ${nameOf(object)}, so taking it over replaces its pods`;
  }
  if (
    !removesIstioctl &&
    inventory?.plan.istio?.install === 'istioctl' &&
    inventory.istioctl &&
    !settings.istio
  ) {
    yield 'the Istio that istioctl installed stays, since other workloads may use it; --remove-shared removes it';
  }
  for (const object of configured) {
    for (const field of overriddenFields(object, live.get(keyOf(object)))) {
      yield `${nameOf(object)} keeps the cluster's ${field}, which differs from the configuration's; to apply that, take the field out of ${KEEP_ANNOTATION}`;
    }
  }
  if (settings.domain === MAGIC_DOMAIN && !magicDomainOf(liveGateway(settings, live), undefined)) {
    yield 'the gateway has no IP address yet; apply waits for one, and then writes the sslip.io domain';
  }
}
