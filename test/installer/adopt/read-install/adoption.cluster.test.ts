import { expect, test } from '@jest/globals';
import { parseManifests, parseYaml, toYamlStream } from '../../../../core/yaml.js';
import { failureOf } from '../../../../installer/kube/api-error.js';
import { connect } from '../../../../installer/kube/connect.js';
import { applyObject } from '../../../../installer/kube/write.js';
import { installOfficial, noControlPlane } from '../../../support/cluster/index.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { noUpstream } from '../../../support/upstream.js';

/** Istio is not ours here, and its schemas would be most of the API server's work. */
function withoutSchemas(text: string) {
  const objects: any[] = parseManifests(text, 'istio.yaml');
  for (const { spec } of objects.filter(({ kind }) => kind === 'CustomResourceDefinition')) {
    for (const version of spec.versions)
      version.schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  }
  return toYamlStream(objects);
}

describeUnless(noControlPlane(), noUpstream)('an install made with plain kubectl', () => {
  const bed = useCluster();
  const byHand = (line: string, ...more: string[]) =>
    bed.cluster.kubectl(['-n', 'knative-serving', ...line.split(' '), ...more]);
  const GATEWAY = 'istio-system/istio-ingressgateway';

  const installed = bed.state(bed.empty, async () => {
    await installOfficial(bed.cluster, {
      version: '1.20.1',
      provider: 'istio',
      hpa: true,
      // As people do, this forgets the mirror for one file.
      edit: (text, file) =>
        file === 'serving-hpa.yaml'
          ? text
          : (file === 'istio.yaml' ? withoutSchemas(text) : text)
              .replaceAll('gcr.io', 'mirror.example.com')
              // In the activator's file, before its other variables.
              .replace(/^( +)- name: GOGC$/m, '$1- name: AWS_SECRET_ACCESS_KEY\n$1  value: hush-aws\n$&'),
    });
  });
  const described = bed.state(installed, async () => {
    await byHand('label namespace default istio-injection=enabled');
    await byHand('set resources deployment activator --limits=memory=1Gi');
    await byHand(
      'set env deployment controller HTTPS_PROXY=http://me:hush-proxy@proxy.example.com:3128 GOGC=50',
    );
    await byHand('scale deployment autoscaler --replicas=2');
    await byHand(
      'patch deployment webhook -p',
      '{"spec": {"template": {"spec": {"enableServiceLinks": false}}}}',
    );
    await byHand('patch configmap config-autoscaler -p', '{"data": {"min-scale": "1", "mispelt": "x"}}');
    await byHand('patch configmap config-domain -p', '{"data": {"apps.example.com": ""}}');
    // Synth derives this key from `domains`, and would lay it out otherwise.
    await byHand('patch configmap config-domain -p', '{"data": {"in.example.com": "selector: {a: b}"}}');
    await bed.cluster.api.patch('services', GATEWAY, { spec: { externalIPs: ['192.0.2.20'] } });
    for (const name of ['activator', 'controller', 'webhook'])
      await byHand(`rollout status deployment/${name}`);

    const { result, writes } = await bed.cluster.audit(() =>
      bed.succeed(['init', '--from-cluster', '--stdout']),
    );
    return { result, writes, yaml: result.stdout as string };
  });
  const upgraded = bed.state(described, async ({ yaml }) => {
    const before = await bed.names('replicasets');
    await bed.succeed(['apply', '--adopt'], yaml);
    const after = await bed.names('replicasets');
    const newer = yaml.replace('version: 1.20.1', 'version: 1.21.3');
    await bed.succeed(['upgrade', '--skip-image-proof'], newer);
    return { before, after, yaml: newer };
  });

  test('an error of the API server does not repeat the value that it is about', async () => {
    await bed.empty();
    const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'a', namespace: 'default' } };
    const withArgument = (argument: string) => ({
      ...job,
      spec: {
        suspend: true,
        template: {
          spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a', args: [argument] }] },
        },
      },
    });
    const stored: any = withArgument('old');
    stored.spec.template.spec.containers[0].env = [{ name: 'COLOUR', value: 'hush-stored' }];
    await bed.cluster.api.create(stored);
    const cluster = await connect({ kubeconfig: bed.cluster.kubeconfig, timeout: 30_000 });
    const failure = await failureOf(applyObject(cluster, withArgument('hush-sent'))).finally(() =>
      cluster.close(),
    );
    expect(failure?.message).toMatch(/COLOUR.*\[redacted\].*immutable/);
    expect(JSON.stringify(failure)).not.toContain('hush');
    await bed.cluster.api.delete('jobs', 'default/a');
  });

  test('status shows it, and upgrade and uninstall leave it alone', async () => {
    await installed();
    expect(await bed.status()).toMatchObject({
      version: '1.20.1',
      managedBy: 'kubectl',
      ingress: { provider: 'istio' },
    });
    expect(await bed.refuse(['upgrade'], 'version: 1.21')).toContain('--adopt');
    expect(await bed.refuse(['uninstall'])).toContain('--adopt');
  });

  test('init --from-cluster describes the edits, and lists what no key can say', async () => {
    const { result, writes, yaml } = await described();
    expect(writes).toEqual([]);
    expect(parseYaml(yaml, 'knative.yaml')[0]).toMatchObject({
      version: '1.20.1',
      registry: { mirrors: { 'gcr.io': 'mirror.example.com' } },
      ingress: {
        service: { externalIPs: ['192.0.2.20'] },
        istio: { install: 'existing', injectNamespaces: ['default'] },
      },
      domain: 'apps.example.com',
      extensions: { hpa: true },
      config: { autoscaler: { 'min-scale': '1' } },
      workloads: {
        activator: { resources: { limits: { memory: '1Gi' } } },
        autoscaler: { replicas: 2 },
        controller: { env: { GOGC: '50' } },
      },
      domains: { 'in.example.com': { selector: { a: 'b' } } },
      patches: ['config-domain', 'webhook', 'config-autoscaler', 'activator', 'controller'].map((name) => ({
        target: { name },
      })),
    });
    expect(result.stderr).toMatch(/not expressed: .*webhook differs in .*enableServiceLinks/);
  });

  test('credentials are in no output, and stay in the cluster through adoption, an upgrade and a rotation', async () => {
    const { result, yaml } = await described();
    expect(result.stderr).toMatch(/activator may hold a credential in .*AWS_SECRET_ACCESS_KEY/);
    const bare = yaml.replace(/^patches:[^]*/m, '');
    const proxied = bare.replace('GOGC: "50"', 'HTTPS_PROXY: http://you:hush-new@proxy.example.com:8080');
    const [diff, refusal] = await Promise.all([
      bed.run(['diff', '-o', 'json', '--verbose'], proxied),
      bed.run(['apply', '--adopt', '--dry-run'], proxied),
    ]);
    expect(diff.stdout).toContain('http://***@proxy.example.com:3128');
    expect(refusal.stderr).toContain('http://***@proxy.example.com:8080');
    expect([result, diff, refusal].map(({ stdout, stderr }) => `${stdout}${stderr}`).join()).not.toContain(
      'hush',
    );

    const { yaml: newer } = await upgraded();
    expect(await byHand('get deployments -o yaml')).toMatch(/hush-aws[^]*me:hush-proxy@/);
    expect(await byHand('get configmap config-autoscaler -o yaml')).toContain('mispelt: x');
    await byHand('set env deployment activator AWS_SECRET_ACCESS_KEY=hush-rotated');
    expect((await bed.succeed(['diff'], newer)).stdout).toContain('No changes');
  });

  test('it is adopted with no new ReplicaSet, and then upgraded with no conflict', async () => {
    const { before, after } = await upgraded();
    expect(after).toEqual(before);
    expect(await bed.status()).toMatchObject({ ready: true, version: '1.21.3', managedBy: 'cdk8s-knative' });
  });

  test('uninstall takes back our fields, and leaves the existing Istio', async () => {
    const { yaml } = await upgraded();
    await bed.cluster.api.patch('namespaces', 'kube-public', { metadata: { labels: { team: 'web' } } });
    await bed.succeed(['apply'], yaml.replace('- default', '- kube-public'));
    await bed.succeed(['uninstall']);
    expect(await bed.names('deployments')).toEqual(['istio-ingressgateway', 'istiod']);
    expect(await bed.names('services', { namespace: 'istio-system' })).toEqual([
      'istio-ingressgateway',
      'istiod',
    ]);
    const { labels } = (await bed.cluster.api.get('namespaces', 'kube-public')).metadata;
    expect(labels).toEqual({ 'kubernetes.io/metadata.name': 'kube-public', team: 'web' });
  });
});
