import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import {
  certManagerFor,
  istioFor,
  minimumKubernetes,
  minorsOf,
  RELEASED_COMPONENTS,
  resolveVersion,
  testedIstio,
  versionsOf,
} from '../../releases/index.js';
import { MINORS } from '../../releases/minors.js';
import { CERT_MANAGER } from '../../releases/third-parties/cert-manager.js';
import { CONTOUR } from '../../releases/third-parties/contour.js';
import { ISTIO } from '../../releases/third-parties/istio.js';
import { compareVersions } from '../../releases/version.js';
import { describeUnless } from '../support/skip.js';
import { noUpstream, upstreamPath, upstreamVersions } from '../support/upstream.js';

describe('versions', () => {
  test.each(RELEASED_COMPONENTS)('those of %s ascend, and each minor has its facts', (component) => {
    expect(versionsOf(component)).toEqual(versionsOf(component).sort(compareVersions));
    expect(Object.keys(MINORS)).toEqual(expect.arrayContaining(minorsOf(component)));
  });

  test.each([
    ['1.11.1', '1.11.1'],
    ['1.11', '1.11.6'],
    ['v1.12', '1.12.4'],
    ['knative-v1.20.1', '1.20.1'],
    ['1.2', undefined],
    ['1.11.99', undefined],
    ['1.11.1-rc.1', undefined],
    ['constructor', undefined],
    ['', undefined],
  ])('"%s" resolves to %s', (text, version) => {
    expect(resolveVersion('serving', text)).toBe(version);
  });
});

test.each([
  ['1.11.6', '1.25', '1.8.0'],
  ['1.16.0', '1.28', '1.14.4'],
  ['1.20', '1.32', '1.18.0'],
  ['1.22.1', '1.34', '1.18.0'],
])(
  'Serving %s needs Kubernetes %s, and is tested with cert-manager %s',
  (version, kubernetes, certManager) => {
    expect([minimumKubernetes(version), certManagerFor(version)]).toEqual([kubernetes, certManager]);
  },
);

test("an unknown release gets the nearest minor's Kubernetes", () => {
  expect(minimumKubernetes('1.9.0')).toBe(minimumKubernetes('1.11'));
  expect(minimumKubernetes('1.99.0')).toBe(minimumKubernetes(versionsOf('serving').at(-1)!));
});

describe("third parties' manifests", () => {
  test("a release without an istio.yaml takes the nearest earlier one's version, URL and checksum", () => {
    expect(testedIstio('1.21.4')).toBeUndefined();
    expect([istioFor('1.21.4'), testedIstio('1.21.3')]).toEqual(['1.28.6', '1.28.6']);
    expect(ISTIO.officialManifest('1.21.4')).toEqual({
      release: '1.21.3',
      url: 'https://github.com/knative-extensions/net-istio/releases/download/knative-v1.21.3/istio.yaml',
      sha256: ISTIO.officialManifest('1.21.3').sha256,
    });
  });

  test('Contour and cert-manager have a URL and no checksum', () => {
    expect([CONTOUR.officialManifest('1.22.0'), CERT_MANAGER.officialManifest('1.18.0')]).toEqual([
      {
        release: '1.22.0',
        url: 'https://github.com/knative-extensions/net-contour/releases/download/knative-v1.22.0/contour.yaml',
      },
      {
        release: '1.18.0',
        url: 'https://github.com/cert-manager/cert-manager/releases/download/v1.18.0/cert-manager.yaml',
      },
    ]);
  });
});

describeUnless(noUpstream)('the official istio.yaml', () => {
  test('each checksum is that of the file of the release in its URL', () => {
    for (const version of upstreamVersions('net-istio')) {
      const { url, sha256 } = ISTIO.officialManifest(version);
      const file = readFileSync(upstreamPath('net-istio', /knative-v([\d.]+)/.exec(url)![1], 'istio.yaml'));
      expect(sha256).toBe(createHash('sha256').update(file).digest('hex'));
      expect(file.includes(`pilot:${istioFor(version)}`)).toBe(true);
    }
  });
});
