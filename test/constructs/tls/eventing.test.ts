import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parseManifests } from '../../../core/yaml.js';
import { EVENTING_RELEASES } from '../../../releases/third-parties/eventing.js';
import { atLeast, minorOf } from '../../../releases/version.js';
import { describeUnless } from '../../support/skip.js';
import { synthesized } from '../../support/synth.js';
import { EVENTING_OFFICIAL } from '../../support/third-party.js';
import { noUpstream, upstreamPath } from '../../support/upstream.js';

const ISSUER = 'knative-eventing-ca-issuer';
const internal = { tls: { internal: true } };
const flagged = (value) => ({ config: { 'config-features': { 'transport-encryption': value } } });
const own = (kind, name) => ({ apiVersion: 'cert-manager.io/v1', kind, metadata: { name } });

async function built(config: object, eventing: object = {}) {
  const base = { version: '1.22', ingress: { provider: 'kourier' } };
  const all = await synthesized(
    JSON.stringify({ ...base, ...config, eventing: { ...EVENTING_OFFICIAL, ...eventing } }),
  );
  const ours = all.objects.filter(({ metadata }) => metadata.labels['cdk8s-knative/component'] === 'tls');
  const flag = all.find('ConfigMap', 'config-features', 'knative-eventing').data['transport-encryption'];
  return { ...all, flag, ours: ours.map(({ metadata }) => metadata.name) };
}

describeUnless(noUpstream)("Eventing's transport encryption", () => {
  test.each(['1.14', '1.16', '1.23'])(
    "tls.internal gives %s the names of the release's own certificates",
    async (version) => {
      const { find, flag } = await built({ ...internal, version });
      const release = EVENTING_RELEASES.find((each) => minorOf(each) === version)!;
      const file = upstreamPath('eventing', release, 'eventing-tls-networking.yaml');
      const official: any[] = parseManifests(readFileSync(file, 'utf8'), file).filter(({ metadata }) =>
        metadata.name.endsWith('-server-tls'),
      );
      expect(official).toHaveLength(atLeast(version, '1.15') ? 4 : 3);
      for (const { metadata, spec } of official) {
        expect(find('Certificate', metadata.name, metadata.namespace).spec).toMatchObject({
          secretName: spec.secretName,
          dnsNames: spec.dnsNames,
          issuerRef: { kind: 'ClusterIssuer', name: spec.issuerRef.name },
        });
      }
      expect(flag).toBe('strict');
      const { secretName } = find('ClusterIssuer', ISSUER).spec.ca;
      expect(find('Certificate', secretName, 'cert-manager').spec).toMatchObject({ isCA: true, secretName });
    },
  );

  test("the certificates have the cluster's domain, and the pods that deliver trust their CA", async () => {
    const { find } = await built({ ...internal, clusterDomain: 'corp.local' });
    expect(find('Certificate', 'job-sink-server-tls').spec.dnsNames[0]).toBe(
      'job-sink.knative-eventing.svc.corp.local',
    );
    const { volumes, containers } = find('Deployment', 'mt-broker-filter').spec.template.spec;
    expect(volumes.at(-1).secret).toEqual({
      secretName: 'mt-broker-filter-server-tls',
      items: [{ key: 'ca.crt', path: 'ca.crt' }],
      optional: true,
    });
    expect(containers[0].volumeMounts.at(-1).mountPath).toBe('/knative-custom-certs/internal-ca');
  });

  test.each([
    ['permissive', true],
    ['disabled', false],
  ])('a flag of %s stays', async (value, hasIssuer) => {
    const { flag, ours } = await built(internal, flagged(value));
    expect([flag, ours.includes(ISSUER)]).toEqual([value, hasIssuer]);
  });

  test('the flag alone brings the same with any provider, and nothing for Serving', async () => {
    const ingress = { istio: { install: 'existing' } };
    const { ours, settings, find } = await built({ ingress }, { ...flagged('Strict'), broker: 'none' });
    expect(ours.sort()).toEqual([
      'job-sink-server-tls',
      ISSUER,
      'knative-selfsigned-ca',
      'knative-trust-bundle',
      'knative-trust-bundle',
      'request-reply-server-tls',
      'selfsigned-cluster-issuer',
    ]);
    expect(settings.tls).toEqual({ provider: 'cert-manager', certManager: 'existing' });
    expect(find('ConfigMap', 'config-network').data?.['system-internal-tls']).toBeUndefined();
  });

  test("an issuer of the user's signs our certificates, and their certificates get nothing of ours", async () => {
    const { ours } = await built({ manifests: [own('ClusterIssuer', ISSUER)] }, flagged('strict'));
    expect(ours.filter((name) => !name.endsWith('-server-tls'))).toEqual([]);
    expect(ours).toHaveLength(5);
    const manifests = [own('Certificate', 'job-sink-server-tls')];
    expect((await built({ manifests }, flagged('strict'))).ours).toEqual([]);
  });
});
