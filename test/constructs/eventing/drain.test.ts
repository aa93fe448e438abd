import { expect, test } from '@jest/globals';
import { installWith } from '../../support/network.js';
import { describeUnless } from '../../support/skip.js';
import { EVENTING_OFFICIAL } from '../../support/third-party.js';
import { noUpstream } from '../../support/upstream.js';

const PATH = ['mt-broker-ingress', 'imc-dispatcher', 'mt-broker-filter'];

async function specsWith(config: object) {
  const { find } = await installWith({ eventing: EVENTING_OFFICIAL }, config);
  return PATH.map((name) => find('Deployment', name).spec);
}
const pauseOf = ({ template }: any) => template.spec.containers[0].lifecycle?.preStop.sleep.seconds;

describeUnless(noUpstream)('the path of an event', () => {
  test('is replaced in one wave, and each hop outlasts the one before it', async () => {
    const specs = await specsWith({});
    expect(specs.map(pauseOf)).toEqual([15, 60, 90]);
    for (const spec of specs) {
      expect(spec.strategy.rollingUpdate).toEqual({ maxSurge: '100%', maxUnavailable: 0 });
      expect(spec.template.spec.terminationGracePeriodSeconds).toBe(pauseOf(spec) + 30);
      expect(spec.template.spec.containers[0].readinessProbe.successThreshold).toBe(3);
    }
  });

  test('takes a rollout from workloads', async () => {
    const [ingress] = await specsWith({ workloads: { 'mt-broker-ingress': { rollout: { maxSurge: 1 } } } });
    expect(ingress.strategy.rollingUpdate).toEqual({ maxSurge: 1, maxUnavailable: 0 });
  });

  test.each([
    [{ version: '1.16' }, undefined],
    [{ version: '1.16', kubernetes: { version: '1.30' } }, 15],
    [{ version: '1.17' }, 15],
    [{ version: '1.22', kubernetes: { minVersion: '1.29' } }, undefined],
  ])('with %j, where Kubernetes may lack the hook, pauses for %s', async (config, seconds) => {
    expect(pauseOf((await specsWith(config))[0])).toBe(seconds);
  });
});
