import { expect, test } from '@jest/globals';
import { explainFailure } from '../../../installer/offline/copier/failure.js';
import { dockerLogin, PASSWORD, USER } from '../../support/registry.js';

const REGISTRIES = ['example.com', 'example.com:5000'];

test('a registry that repeats a credential does not get it printed', () => {
  process.env.DOCKER_CONFIG = dockerLogin('example.com:5000');
  const said = `Error: example.com:5000: UNAUTHORIZED: ${PASSWORD} in ${btoa(`${USER}:${PASSWORD}`)}, Bearer abcdef.ghijklmnop`;
  expect(explainFailure('crane', said, REGISTRIES).message).toMatch(
    /UNAUTHORIZED: \*\*\* in \*\*\*, Bearer \*\*\*\)$/,
  );
});

test.each([
  [
    'Error: Get "https://example.com:5000/v2/": http: server gave HTTP response to HTTPS client',
    'plain-http',
    'example.com:5000',
  ],
  [
    'Error: Get "https://example.com/v2/": dial tcp: lookup example.com: no such host',
    'unreachable',
    'example.com',
  ],
  [
    'a line about unauthorized things\nError: write blobs: no space left on device',
    'no-space',
    REGISTRIES.join(' or '),
  ],
])('%j is %s, at %s', (stderr, kind, registry) => {
  expect(explainFailure('crane', stderr, REGISTRIES)).toMatchObject({ kind, registry });
});

test.each([
  ['TOOMANYREQUESTS: You have reached your unauthenticated pull rate limit', /^Wait/],
  ['unexpected status code 429 Too Many Requests', /^Wait/],
  ['NAME_INVALID: invalid repository name', /flatten/],
  ['unexpected status code 502 Bad Gateway', /registry's own log/],
])('the remedy for %j is %s', (said, remedy) => {
  expect(explainFailure('crane', `Error: ${said}`, REGISTRIES).remedy).toMatch(remedy);
});
