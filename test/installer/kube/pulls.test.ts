import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { formatFindings } from '../../../cli/text/findings.js';
import { formatImage } from '../../../core/image.js';
import { failedPulls, pullCauseOf, pullFaultOf } from '../../../installer/kube/pulls.js';
import { reference, RUNS } from '../../core/image-arbitraries.js';
import { pullError } from '../../support/cluster/stand-ins/pull-errors.js';

const IMAGE = `mirror.example.com/denied/timeout@sha256:${'401a'.repeat(16)}`;
const containerd = (cause: string) =>
  `failed to pull and unpack image "${IMAGE}": failed to resolve reference "${IMAGE}": ${cause}`;
const request = (error: string) =>
  containerd(
    `failed to do request: Head "https://mirror.example.com/v2/denied/timeout/manifests/1": ${error}`,
  );

test.each([
  ['missing', pullError(IMAGE, 'not-found')],
  ['missing', containerd('no match for platform in manifest: not found')],
  [
    'missing',
    `initializing source docker://${IMAGE}: reading manifest 1 in mirror.example.com/denied: manifest unknown`,
  ],
  ['missing', `Container image "${IMAGE}" is not present with pull policy of Never`],
  ['login', pullError(IMAGE, 'unauthorized')],
  ['login', containerd('pull access denied, repository does not exist or may require authorization')],
  ['trust', request('tls: failed to verify certificate: x509: certificate signed by unknown authority')],
  ['trust', request('http: server gave HTTP response to HTTPS client')],
  ['name', request('dial tcp: lookup mirror.example.com on 192.0.2.53:53: no such host')],
  ['name', request('dial tcp: lookup auth.certificates.example.com: no such host')],
  [
    'name',
    'Failed to apply default image tag "A b": couldn\'t parse image name "A b": invalid reference format',
  ],
  ['passing', pullError(IMAGE, 'unreachable')],
  [
    'passing',
    containerd(
      'failed to authorize: failed to fetch anonymous token: unexpected status: 503 Service Unavailable',
    ),
  ],
  [
    'passing',
    containerd(
      'failed to authorize: failed to fetch anonymous token: Get "https://a.example.com/token": EOF',
    ),
  ],
  [
    'passing',
    containerd('429 Too Many Requests - Server message: toomanyrequests: authenticate to pull more'),
  ],
  ['passing', 'pull QPS exceeded'],
])('a %s fault: %s', (fault, message) => {
  expect(pullFaultOf(pullCauseOf(message))).toBe(fault);
});

test('every image that a registry lacks has the same cause', () => {
  fc.assert(
    fc.property(reference.map(formatImage), (image) => {
      const message = `Back-off pulling image "${image}": ErrImagePull: ${pullError(image, 'not-found')}`;
      expect(pullCauseOf(message)).toBe('not found');
    }),
    RUNS,
  );
});

test("where a kubelet says only that it backs off, the cause comes from the pod's own event", async () => {
  const waiting = { reason: 'ImagePullBackOff', message: `Back-off pulling image "${IMAGE}"` };
  const pod = {
    metadata: { uid: 'ours', namespace: 'team' },
    spec: { containers: [{ name: 'main', image: IMAGE }] },
    status: { containerStatuses: [{ name: 'main', state: { waiting } }] },
  };
  const event = (uid: string, fault: any) => ({
    involvedObject: { uid },
    message: `Failed to pull image "${IMAGE}": ${pullError(IMAGE, fault)}`,
  });
  const cluster: any = { list: async () => [event('ours', 'not-found'), event('other', 'unauthorized')] };
  expect(await failedPulls(cluster, [pod as any])).toMatchObject([{ cause: 'not found', fault: 'missing' }]);
});

test('long evidence keeps its end, where the cause is', () => {
  const evidence = [`${containerd('x').repeat(3)}: not found`];
  const text = formatFindings([{ id: 'a', status: 'fail', message: 'b', remedy: 'c', evidence }]);
  expect(text.replace(/\s+/g, ' ')).toMatch(/> failed to pull .* … .*: not found Remedy/);
});
