import { expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml } from '../../core/yaml.js';
import { eventually } from '../support/cluster/eventually.js';
import { ROOT } from '../support/files.js';
import {
  cli,
  configure,
  deployHello,
  installed,
  json,
  kubectl,
  NAMESPACE,
  purge,
  read,
  run,
  settings,
} from './cluster.js';
import {
  describeInstall,
  EARLIER_ISTIO,
  expectHealthy,
  expectServing,
  expectSettled,
  EXTERNAL_IP,
  imageOf,
  istioctl,
  istioObjects,
  podOf,
  proxyOf,
  SIDECARS,
} from './istio.js';

const { to, clusterDomain } = settings;
const SYSTEM = '--namespace=istio-system';

/** The bare-metal example, with this cluster's domain, mirror and address, and its pins only at its own release. */
function bareMetal(istio: object = {}, changes: object = {}) {
  const [example] = parseYaml(
    readFileSync(join(ROOT, 'examples/bare-metal.yaml'), 'utf8'),
    'example',
  ) as any[];
  const { version, registry, ingress, ...rest } = example;
  if (version !== to) ingress.version = ingress.istio.version = undefined;
  ingress.service.externalIPs = [EXTERNAL_IP];
  Object.assign(ingress.istio, SIDECARS, istio);
  return { ...rest, clusterDomain, ingress, ...changes };
}

describeInstall('istioctl')('Istio through istioctl', () => {
  test('one apply installs the bare-metal example, and leaves nothing to mend', async () => {
    configure(to, bareMetal());
    await purge();
    expect(await json(['apply'])).toMatchObject({ ready: true });

    const [discovery] = (await podOf('app=istiod', 'istio-system')).spec.containers;
    expect([discovery.image, discovery.args.join(' ')]).toEqual([
      imageOf('pilot'),
      expect.stringContaining(`--domain ${clusterDomain}`),
    ]);
    expect(proxyOf(await podOf('istio=ingressgateway', 'istio-system')).image).toBe(imageOf('proxyv2'));
    expect((await read('peerauthentication/default', '--namespace=knative-serving')).spec.mtls.mode).toBe(
      'PERMISSIVE',
    );
    await expectSettled();
    await expectHealthy();
    await expectServing();
  });

  test('istioctl analyze finds nothing', async () => {
    await installed(to, bareMetal());
    const analyze = ['analyze', '--namespace=knative-serving', '--failure-threshold=Warning'];
    expect(await istioctl([...analyze, ...settings.clusterFlags])).not.toMatch(/Warning|Error/);
  });

  test("a changed setting reaches the sidecars of Knative's pods and of a Service's", async () => {
    await installed(to, bareMetal());
    const login = {
      apiVersion: 'v1',
      kind: 'Secret',
      type: 'kubernetes.io/dockerconfigjson',
      stringData: { '.dockerconfigjson': '{"auths": {}}' },
    };
    const manifests = ['knative-serving', 'istio-system', NAMESPACE].map((namespace) => ({
      ...login,
      metadata: { name: 'login', namespace },
    }));
    const resources = { requests: { cpu: '15m', memory: '48Mi' } };
    configure(to, bareMetal({ proxy: { resources } }, { registry: { pullSecrets: ['login'] }, manifests }));
    expect((await cli(['diff'], 1)).stdout).toContain('istio-sidecar-injector');
    await cli(['apply']);
    await deployHello();

    for (const pod of [
      await podOf('app=activator', 'knative-serving'),
      await podOf('serving.knative.dev/service=hello'),
    ]) {
      expect(proxyOf(pod)).toMatchObject({ image: imageOf('proxyv2'), resources });
      expect(proxyOf(pod).args).toContain(`$(POD_NAMESPACE).svc.${clusterDomain}`);
      expect(pod.spec.imagePullSecrets).toContainEqual({ name: 'login' });
    }
    await expectSettled();
  });

  test('apply brings back what was deleted or edited by hand', async () => {
    await installed(to, bareMetal());
    await kubectl([
      'delete',
      'hpa/istiod',
      'mutatingwebhookconfiguration/istio-revision-tag-default',
      SYSTEM,
    ]);
    await kubectl([
      'patch',
      'service/istio-ingressgateway',
      SYSTEM,
      '--patch={"spec": {"externalIPs": ["198.18.0.82"]}}',
    ]);
    expect((await cli(['diff'], 1)).stdout).toMatch(/198\.18\.0\.82[^]*istio-revision-tag-default/);
    await cli(['apply', '--force-conflicts']);
    expect((await read('service/istio-ingressgateway', SYSTEM)).spec.externalIPs).toEqual([EXTERNAL_IP]);
    await expectSettled();
  });

  test('uninstall leaves nothing of Istio', async () => {
    await installed(to, bareMetal());
    await purge();
    expect(await istioObjects()).toEqual([]);
    expect((await read(`namespace/${NAMESPACE}`)).metadata.labels).not.toHaveProperty('istio-injection');
  });

  test('a run that is killed while istioctl installs is finished by the next', async () => {
    configure(to, bareMetal({ version: EARLIER_ISTIO }));
    await purge();
    const apply = run(['apply'], { detached: true });
    await eventually('istiod is written', () => kubectl(['get', 'deployment/istiod', SYSTEM]));
    process.kill(-apply.pid!, 'SIGKILL');
    await apply;
    expect(await json(['status'], 1)).not.toMatchObject({ ready: true });

    expect(await json(['apply'])).toMatchObject({ ready: true });
    await expectSettled();
    await expectHealthy();
  });

  test('Istio moves up by one minor, with its sidecars', async () => {
    await installed(to, bareMetal({ version: EARLIER_ISTIO }));
    await installed(to, bareMetal());
    for (const pod of [
      await podOf('app=activator', 'knative-serving'),
      await podOf('istio=ingressgateway', 'istio-system'),
    ])
      expect(proxyOf(pod).image).toBe(imageOf('proxyv2'));
    await expectSettled();
    await expectServing();
  });
});
