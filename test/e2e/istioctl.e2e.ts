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
  expectSettled,
  expectWorking,
  EXTERNAL_IP,
  imageOf,
  ISTIO,
  istioctl,
  istioObjects,
  noEarlierIstio,
  podOf,
  proxyOf,
  SIDECARS,
} from './istio.js';

const { to, clusterDomain } = settings;
const SYSTEM = '--namespace=istio-system';
const TAG = 'mutatingwebhookconfiguration/istio-revision-tag-default';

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
    await expectWorking();
  });

  test('istioctl analyze finds nothing', async () => {
    await installed(to, bareMetal());
    // No Service runs: the analyzers know no domain but cluster.local, and dislike the ports that Knative gives a Revision.
    // That release looks for a Gateway's port only among a Service's ports, and Knative names the target port.
    const suppressed = ISTIO.startsWith('1.18.') ? ['IST0104=Gateway *knative-local-gateway*'] : [];
    const flags = [
      '--all-namespaces',
      '--failure-threshold=Warning',
      ...suppressed.map((each) => `--suppress=${each}`),
    ];
    expect(await istioctl(['analyze', ...flags, ...settings.clusterFlags])).not.toMatch(/Warning|Error/);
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
    // The Secrets of an earlier case go once no pod uses them.
    await cli(['apply']);
    const before = await istioObjects();
    const lost = before.filter((name) =>
      /autoscaler.*istiod|default-validator|^service.*tag-default/.test(name),
    );
    await kubectl(['delete', ...lost, SYSTEM]);
    const ignore = [{ op: 'replace', path: '/webhooks/2/failurePolicy', value: 'Ignore' }];
    await kubectl(['patch', TAG, '--type=json', `--patch=${JSON.stringify(ignore)}`]);
    await kubectl([
      'patch',
      'service/istio-ingressgateway',
      SYSTEM,
      '--patch={"spec": {"externalIPs": ["198.18.0.82"]}}',
    ]);
    const { changes } = await json(['diff'], 1);
    expect(changes.map(({ action, name }) => `${action} ${name}`).sort()).toEqual(
      [
        ...lost.map((name) => `create ${name.split('/')[1]}`),
        'update istio-ingressgateway',
        'update istio-revision-tag-default',
      ].sort(),
    );
    await cli(['apply', '--force-conflicts']);
    expect((await read('service/istio-ingressgateway', SYSTEM)).spec.externalIPs).toEqual([EXTERNAL_IP]);
    expect(await istioObjects()).toEqual(before);
    await expectSettled();

    await kubectl(['delete', TAG]);
    await cli(['apply']);
    expect(await istioObjects()).toEqual(before);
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
});

describeInstall('istioctl', noEarlierIstio)('the Istio before', () => {
  test('moves up by one minor, with its sidecars', async () => {
    await installed(to, bareMetal({ version: EARLIER_ISTIO }));
    await installed(to, bareMetal());
    for (const pod of [
      await podOf('app=activator', 'knative-serving'),
      await podOf('istio=ingressgateway', 'istio-system'),
    ])
      expect(proxyOf(pod).image).toBe(imageOf('proxyv2'));
    await expectWorking();
  });
});
