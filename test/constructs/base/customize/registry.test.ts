import { expect, test } from '@jest/globals';
import { synthesized } from '../../../support/synth.js';

const KOURIER = 'version: 1.22\ningress: {provider: kourier}\n';
const pem = (body: string) => `-----BEGIN CERTIFICATE-----\n${body}\n-----END CERTIFICATE-----\n`;
const controllerOf = ({ find }) => find('Deployment', 'controller').spec.template.spec;
const envOf = (pod) => Object.fromEntries(pod.containers[0].env.map(({ name, value }) => [name, value]));

test('every pod can use the pull secrets, through its ServiceAccount or by itself', async () => {
  const { objects, find } = await synthesized(`${KOURIER}registry: {pullSecrets: [regcred]}`);
  const deployments = objects.filter(({ kind }) => kind === 'Deployment');
  expect(deployments).toHaveLength(6);
  for (const { spec } of deployments) {
    const pod = spec.template.spec;
    const holder = pod.serviceAccountName ? find('ServiceAccount', pod.serviceAccountName) : pod;
    expect(holder.imagePullSecrets).toEqual([{ name: 'regcred' }]);
  }
});

test('the controller trusts the CA, and a new CA rolls it', async () => {
  const withCa = (body: string) =>
    synthesized(`${KOURIER}registry: {caBundle: ca.pem}`, { 'ca.pem': pem(body) });
  const first = await withCa('AAAA');
  const pod = controllerOf(first);
  const mount = pod.containers[0].volumeMounts.find(({ mountPath }) => mountPath === envOf(pod).SSL_CERT_DIR);
  const volume = pod.volumes.find(({ name }) => name === mount.name);
  expect(first.find('ConfigMap', volume.configMap.name, 'knative-serving').data).toEqual({
    'ca.crt': pem('AAAA'),
  });
  expect(controllerOf(await withCa('BBBB'))).not.toEqual(pod);
});

test('the controller uses the proxy, but not for the API server', async () => {
  const env = envOf(
    controllerOf(
      await synthesized(
        `${KOURIER}registry: {proxy: {https: "http://proxy.example.com:3128", noProxy: .corp}}`,
      ),
    ),
  );
  expect(env.HTTPS_PROXY).toBe('http://proxy.example.com:3128');
  expect(env.NO_PROXY.split(',')).toEqual(
    expect.arrayContaining(['$(KUBERNETES_SERVICE_HOST)', '.cluster.local', '.corp']),
  );
});

test("skipTagResolving uses the controller's spelling, and keeps Knative's defaults", async () => {
  const { find } = await synthesized(
    `${KOURIER}registry: {skipTagResolving: [docker.io, "https://registry.corp:5000/"]}`,
  );
  expect(find('ConfigMap', 'config-deployment').data['registries-skipping-tag-resolving']).toBe(
    'index.docker.io,registry.corp:5000,kind.local,ko.local,dev.local',
  );
});

test('with "*", no original registry is left in any file that is applied', async () => {
  const { files, settings } = await synthesized(
    'version: 1.22\nextensions: {hpa: true}\nregistry: {strict: true, mirrors: {"*": m.example.com/kn}}',
  );
  const applied = Object.entries(files()).filter(([path]) => /^(\d|extras\/(istio|post))/.test(path));
  expect(applied.filter(([, text]) => /gcr\.io|docker\.io/.test(text)).map(([path]) => path)).toEqual([]);
  for (const { source, target } of settings.images)
    expect(target).toBe(source.replace(/^[^/]+/, 'm.example.com/kn'));
});

test('the Kubernetes minimum is lowered only on request', async () => {
  expect(envOf(controllerOf(await synthesized(KOURIER))).KUBERNETES_MIN_VERSION).toBeUndefined();
  expect(
    envOf(controllerOf(await synthesized(`${KOURIER}kubernetes: {minVersion: 1.30}`))).KUBERNETES_MIN_VERSION,
  ).toBe('v1.30.0-0');
});
