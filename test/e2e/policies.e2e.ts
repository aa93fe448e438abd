import { afterAll, expect, test } from '@jest/globals';
import { eventually } from '../support/cluster/eventually.js';
import { defaultDeny, policy } from '../support/network.js';
import { describeUnless } from '../support/skip.js';
import { cli, configure, eventing, inCluster, json, kubectl, NAMESPACE, purge, settings } from './cluster.js';

const { to, provider } = settings;
const GATEWAYS = {
  istio: ['istio-system'],
  kourier: ['kourier-system'],
  contour: ['contour-external', 'contour-internal'],
};
const DENIED = ['knative-serving', 'knative-eventing', ...(GATEWAYS[provider] ?? []), NAMESPACE];

const apply = (object: any) =>
  kubectl(['apply', `--namespace=${object.metadata.namespace}`, '--filename=-'], object);

/** The pod `client` plays Prometheus, and may call anything. */
async function denyByDefault() {
  for (const name of DENIED) {
    await kubectl(['apply', '--filename=-'], { apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    await apply(defaultDeny(name));
  }
  await apply(policy(NAMESPACE, 'client', { podSelector: { matchLabels: { run: 'client' } }, egress: [{}] }));
}

const call = (url: string) => inCluster('busybox timeout 5 wget -q -O - "$1"', url);

describeUnless(settings.enforcesPolicies ? undefined : 'E2E_POLICIES is not true')(
  'under default-deny',
  () => {
    afterAll(async () => {
      for (const name of DENIED)
        await kubectl(['delete', 'networkpolicy/deny', `--namespace=${name}`, '--ignore-not-found']);
    });

    test('Knative does not start, and with our policies it serves, takes events and is scraped', async () => {
      const metrics = { config: { observability: { 'metrics-protocol': 'prometheus' } } };
      const base = { ...metrics, eventing: eventing() };
      configure(to, base);
      await purge();
      await denyByDefault();
      const { checks } = await json(['check']);
      expect(checks).toContainEqual(expect.objectContaining({ id: 'network-policies', status: 'warn' }));
      expect((await cli(['apply', '--timeout=45s'], 1)).all).toContain('not ready');

      const networkPolicies = {
        namespaces: [NAMESPACE],
        alreadyIsolated: [NAMESPACE],
        prometheusNamespace: NAMESPACE,
      };
      configure(to, { ...base, networkPolicies });
      expect(await json(['apply'])).toMatchObject({ ready: true });
      expect(await json(['smoke', `--namespace=${NAMESPACE}`, '--scale-to-zero'])).toMatchObject({
        status: 200,
        scaledToZero: true,
        event: { fromZero: true },
      });

      const address = await kubectl([
        'get',
        'pods',
        '--namespace=knative-serving',
        '--selector=app=autoscaler',
        '--field-selector=status.phase=Running',
        '--output=jsonpath={.items[0].status.podIP}',
      ]);
      expect(
        await eventually('the autoscaler is scraped', () => call(`http://${address}:9090/metrics`)),
      ).toContain('kn_');
      // It listens there too, and only the activator may call it.
      await expect(inCluster('busybox timeout 5 busybox nc "$1" 8080 </dev/null', address)).rejects.toThrow();
      await purge();
    });
  },
);
