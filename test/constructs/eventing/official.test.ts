import { isDeepStrictEqual } from 'node:util';
import { expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import { prepareManifest } from '../../../constructs/base/third-party/prepare.js';
import { eventingKeys } from '../../../constructs/eventing/config.js';
import { drainEventPath } from '../../../constructs/eventing/drain.js';
import { Knative } from '../../../constructs/index.js';
import { liveKeyComplaints } from '../../../core/config-keys/index.js';
import { keyOf, ofKind } from '../../../core/manifest.js';
import { COMPONENT_LABEL, componentOf, MANAGED_BY_LABEL, PHASE_LABEL } from '../../../core/markers.js';
import { networkOf } from '../../../core/network.js';
import { selects } from '../../../core/selectors.js';
import { EVENTING_KEYS, findKeys, keysOf } from '../../../releases/config-keys/index.js';
import { minorsOf } from '../../../releases/index.js';
import { EVENTING, EVENTING_RELEASES } from '../../../releases/third-parties/eventing.js';
import { minorOf } from '../../../releases/version.js';
import { describeUnless } from '../../support/skip.js';
import { noUpstream, upstreamObjects } from '../../support/upstream.js';

function build(release: string, eventing: any[], more: object = {}) {
  const props = {
    version: minorOf(release),
    ingress: { provider: 'kourier' as const },
    eventing: true,
    ...more,
  };
  const { objects, postInstall, settings } = new Knative(Testing.chart(), 'knative', {
    ...props,
    thirdParty: { eventing },
  }).installation;
  const own = [...objects.filter((object) => componentOf(object) === 'eventing'), postInstall.at(-1)!];
  return { own, settings };
}

/** By key, without our labels, and with a Job's name as its file has it. */
function comparable(objects: readonly any[]) {
  const plain = objects.map(({ metadata: { labels = {}, ...metadata }, ...rest }) => {
    const { [COMPONENT_LABEL]: a, [PHASE_LABEL]: b, [MANAGED_BY_LABEL]: c, ...others } = labels;
    const name = rest.kind === 'Job' ? metadata.name.replace(/(-\d+){3}$/, '') : metadata.name;
    return JSON.parse(JSON.stringify({ ...rest, metadata: { ...metadata, name, labels: others } }));
  });
  return Object.fromEntries(plain.map((object) => [keyOf(object), object]));
}

/** So that a policy and a monitor find it, and its metrics where they look. */
function expectEachPodInOneGroup(own: any[], settings: any) {
  const groups = networkOf(settings, own).groups.filter(({ namespace }) => namespace === 'knative-eventing');
  const templates = own.flatMap(({ spec }) => spec?.template ?? []);
  expect(groups).toHaveLength(templates.length);
  for (const { metadata, spec } of templates) {
    const found = groups.filter(({ selector }) => selects(selector, metadata.labels));
    expect(found).toHaveLength(1);
    const { port, portName, container } = found[0].metrics ?? {};
    if (portName)
      expect(spec.containers[0].ports).toContainEqual(
        expect.objectContaining({ name: portName, containerPort: port }),
      );
    if (container) expect(spec.containers[0].name).toBe(container);
  }
}

test('every minor of Serving has a release of Eventing', () => {
  expect(EVENTING_RELEASES.map(minorOf)).toEqual(minorsOf('serving'));
});

describeUnless(noUpstream)('the official files', () => {
  test.each(EVENTING_RELEASES)(
    '%s comes through whole but for its draining, and mirrors leave no public registry',
    (release) => {
      const files = EVENTING.manifestFiles({}).flatMap((file) => upstreamObjects('eventing', release, file));
      const { own, settings } = build(release, files);
      expect(settings.eventing?.version).toBe(release);
      const published = prepareManifest(files, 'knative-eventing');
      drainEventPath(published, release);
      const [ours, theirs] = [comparable(own), comparable(published)];
      const keys = Object.keys({ ...ours, ...theirs });
      expect(keys.filter((key) => !isDeepStrictEqual(ours[key], theirs[key]))).toEqual([]);
      for (const { kind, metadata } of own.filter((object) => /^(Deployment|StatefulSet)$/.test(object.kind)))
        expect([kind, EVENTING.workloads]).toEqual([kind, expect.arrayContaining([metadata.name])]);
      expectEachPodInOneGroup(own, settings);
      const catalog = eventingKeys(files, release);
      // `init` goes by our list, without the files.
      for (const name of EVENTING_KEYS.configMaps.keys()) {
        const listed = keysOf(name, release, EVENTING_KEYS).map((key) => key.name);
        expect(listed.filter((key) => findKeys(name, key, release, catalog).length === 0)).toEqual([]);
      }
      for (const { metadata, data = {} } of ofKind(files, 'ConfigMap'))
        expect(liveKeyComplaints(metadata.name, data, release, catalog)).toEqual([]);

      const mirrored = build(release, files, {
        registry: { mirrors: { '*': 'm.test' }, strict: true },
        monitoring: { prometheus: true, tracing: { endpoint: 'http://collector' } },
      });
      const named = new Set(JSON.stringify(files).match(/\b(gcr|ghcr|quay|docker)\.io\/[^"\\\s]+/g));
      expect(named.size).toBeGreaterThanOrEqual(10);
      expect(mirrored.settings.images.map(({ source }) => source)).toEqual(
        expect.arrayContaining([...named]),
      );
      expect(
        JSON.stringify(mirrored.own).match(/(?<!m\.test\/)\b(gcr|ghcr|quay|docker)\.io\/\S{20}/g),
      ).toBeNull();
    },
  );
});
