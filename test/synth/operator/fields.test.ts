import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { containersOf, ofKind, podTemplateOf } from '../../../core/manifest.js';
import { EVENTING_RELEASES } from '../../../releases/third-parties/eventing.js';
import { eventingServices, eventingTargets, imageNameOf } from '../../../synth/operator/targets.js';
import { textOf } from '../../docs/pages.js';
import { ROOT } from '../../support/files.js';
import { describeUnless } from '../../support/skip.js';
import { synthesized } from '../../support/synth.js';
import { noUpstream, upstreamObjects, upstreamPath } from '../../support/upstream.js';
import { translate } from './support.js';

const FIELDS = readFileSync(join(ROOT, 'test/fixtures/operator-fields.txt'), 'utf8').match(/^[^#\n].*/gm)!;

/** What an item of each list needs in order to reach something. */
const ITEMS = {
  workloads: { name: 'activator' },
  deployments: { name: 'activator' },
  services: { name: 'webhook', labels: { z: 'z' } },
  podDisruptionBudgets: { name: 'activator-pdb' },
  envVars: { name: 'A' },
  ...Object.fromEntries(
    ['resources', 'env', 'readinessProbes', 'livenessProbes'].map((list) => [
      list,
      { container: 'activator' },
    ]),
  ),
  ...Object.fromEntries(['manifests', 'additionalManifests', 'imagePullSecrets'].map((list) => [list, {}])),
};
const SECTIONS = { kourier: { enabled: true }, 'controller-custom-certs': { type: 'Secret', name: 'ca' } };

/** A value for each field, by the first pattern that fits. */
const SAMPLES: [RegExp, unknown][] = [
  [/istio.enabled/, false],
  [/(enabled|hostNetwork)$/, true],
  [/(Seconds|Threshold|replicas|vailable)$/, 3],
  [/-port$/, 30080],
  [/service-type/, 'NodePort'],
  [/-ip$/, '192.0.2.1'],
  [/certs.type/, 'ConfigMap'],
  [/^version/, '1.22.1'],
  [/^config$/, { gc: { 'min-non-active-revisions': '1' } }],
  [/default$/, 'registry.example.com/${NAME}:1'],
  [/override$/, { activator: 'registry.example.com/activator:1' }],
  [/(limits|requests)$/, { cpu: '900m' }],
  [/valueFrom$/, { fieldRef: { fieldPath: 'spec.nodeName' } }],
  [/affinity$/, { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: {} } }],
  [/tolerations$/, [{ operator: 'Exists' }]],
  [/(servers|Constraints|claims|Mounts)$/, [{ name: 'a' }]],
  [/(labels|annotations|elector|Ref)$/, { a: 'b' }],
  [/./, 'other'],
];

function specWith([step, ...rest]: string[], value: unknown): any {
  if (rest.length === 0) return value === undefined ? {} : { [step!]: value };
  const inner = { ...(ITEMS[step!] ?? SECTIONS[step!]), ...specWith(rest, value) };
  const isEmpty = Object.keys(inner).length === 0;
  return isEmpty ? {} : { [step!]: ITEMS[step!] ? [inner] : inner };
}

const results = new Map<string, Promise<any>>();
function resultOf(field: string, value: unknown) {
  const spec = specWith(field.replace('eventing:', '').split('.'), value);
  const specs: [object, object?] = field.startsWith('eventing:') ? [{}, spec] : [spec];
  const key = JSON.stringify(specs);
  return results.get(key) ?? results.set(key, translate(...specs)).get(key)!;
}

test.each(FIELDS)('%s is translated or listed, and is in the manual', async (field) => {
  const value =
    field === 'ingress.kourier.enabled' ? false : SAMPLES.find(([pattern]) => pattern.test(field))![1];
  const result = await resultOf(field, value);
  expect(result).not.toEqual(await resultOf(field, undefined));
  expect(result.unexpressed.join()).not.toContain('not a field that we know');
  expect(textOf('docs/operator.md')).toContain(field.split(/[.:]/).at(-1));
});

describeUnless(noUpstream)("Eventing's workloads", () => {
  test.each(['1.11', '1.14', '1.15', '1.19', '1.20', '1.23'])('are those of the files of %s', (minor) => {
    const release = EVENTING_RELEASES.find((each) => each.startsWith(`${minor}.`))!;
    const objects = [
      'eventing-core',
      'in-memory-channel',
      'mt-channel-broker',
      'eventing-post-install',
    ].flatMap((file) => upstreamObjects('eventing', release, `${file}.yaml`));
    const official = objects.filter(podTemplateOf).map((object) => {
      const name = object.metadata.name ?? object.metadata.generateName;
      const [container] = containersOf(object);
      const range = ofKind(objects, 'HorizontalPodAutoscaler').find(
        ({ spec }) => spec!.scaleTargetRef.name === name,
      )?.spec;
      return {
        name,
        container: container!.name,
        imageName: imageNameOf(container!.image!),
        hasAntiAffinity: !!object.spec.template.spec.affinity?.podAntiAffinity,
        ...(range && { autoscaling: { min: range.minReplicas, max: range.maxReplicas } }),
      };
    });
    const byName = (all: any[]) => all.toSorted((a, b) => a.name.localeCompare(b.name));
    expect(byName(eventingTargets(release))).toMatchObject(byName(official));
    const services = ofKind(objects, 'Service').map(({ metadata }) => metadata.name);
    expect(eventingServices(release).sort()).toEqual(services.sort());
  });

  test.each(['1.11', '1.17', '1.23'])('whatever is written for %s, synth takes', async (version) => {
    const config = {
      features: { 'delivery-timeout': 'disabled', 'my-flag': 'on', 'authentication-oidc': 'enabled' },
      'config-observability': { 'logging.enable-request-log': 'true', 'metrics-protocol': 'grpc' },
      'leader-election': { 'lease-duration': 'banana' },
      'eventing-integrations-images': { 'log-sink': 'r.example.com/log:1' },
      'kafka-broker': { a: 'b' },
    };
    const registry = { default: 'r.example.com/${NAME}:1' };
    const services = ['broker-ingress', 'job-sink', 'typo'].map((name) => ({ name, labels: { a: 'b' } }));
    const written = await translate({ version, registry }, { version, config, registry, services });
    const eventing = {
      ...written.config.eventing,
      manifest: { source: upstreamPath('eventing', '{version}', '{file}') },
    };
    const { find } = await synthesized(JSON.stringify({ ...written.config, eventing }));
    expect(find('ConfigMap', 'config-features', 'knative-eventing').data).toMatchObject(config.features);
    expect(written.unexpressed.join()).toMatch(
      /my-flag: it is set by a patch.*kafka-broker: .*no such ConfigMap/,
    );
    expect(written.unexpressed.join()).not.toContain('banana');
  });
});
