import { expect, test } from '@jest/globals';
import { problemsOf } from '../support/synth.js';

const aliasBomb = Array.from({ length: 9 }, (_, level) => {
  const item = level === 0 ? 'x' : `*a${level - 1}`;
  return `x-${level}: &a${level} [${Array(10).fill(item).join(', ')}]`;
}).join('\n');

test.each([
  ['an empty file', '', /^knative.yaml:1: version: this key is required\n {2}add a line/],
  ['a list', '- version: 1.22', /:1: a configuration is a map/],
  [
    'a misspelt key',
    'version: 1.22\ningress:\n  service:\n    externalIps: [192.0.2.1]',
    /:4: ingress.service.externalIps: unknown key\n {2}did you mean "externalIPs"\?/,
  ],
  [
    'a misplaced key',
    'version: 1.22\nexternalIPs: [192.0.2.1]',
    /:2: .*\n {2}it belongs at ingress.service.externalIPs/,
  ],
  [
    'a misspelt choice',
    'version: 1.22\ningress: {provider: courier, kourier: {namespace: a}}',
    /:2: .*\n {2}did you mean "kourier"/,
  ],
  [
    'an unknown choice',
    'version: 1.22\nplatform: nomad',
    /:2: platform: "nomad" .*\n {2}use one of: kubernetes, openshift/,
  ],
  [
    'a repeated key',
    'version: 1.22\nnamespace: a\nversion: 1.21',
    /:3: version: duplicate key: it is repeated from line 1/,
  ],
  ['a second document', 'version: 1.22\n---\nversion: 1.21', /:3: a second YAML document/],
  [
    'a no-break space',
    'version: 1.22\ndomain:\u00a0a.example.com\nnamespace: a',
    /line 2 has a no-break space/,
  ],
  ['a Markdown fence', '```yaml\nversion: 1.22\n```', /Markdown fence on line 1/],
  ['a tab', 'version: 1.22\ningress:\n\tprovider: istio', /:3: not valid YAML.*\n {2}indent with spaces/],
  ['a bare star', 'version: 1.22\nregistry:\n  mirrors:\n    *: a.example.com', /:4: .*\n {2}.*quotes/],
  ['an open bracket', 'version: 1.22\ntuning: [fast-rollout\nnamespace: a', /:3: not valid YAML/],
  ['a tag', 'version: 1.22\ndomain: !env DOMAIN', /:2: not valid YAML: unknown tag\n.*quotes/],
  ['an alias of itself', 'version: 1.22\nregistry: &r {mirrors: *r}', /:2: aliases expand past/],
  ['a template', 'version: 1.22\ndomain: {{ domain }}', /:2: a key must be plain text\n.*template/],
  ['a password as an alias', 'version: 1.22\nx-a: *s3cr3t', /:2: not valid YAML: unidentified alias\n[^3]*$/],
  [
    'a bad value that was merged',
    'version: 1.22\nx-a: &a {hpa: maybe}\nextensions:\n  <<: *a',
    /:4: extensions.hpa: "maybe"/,
  ],
  ['an alias bomb', `version: 1.22\n${aliasBomb}`, /aliases expand past 100,000 nodes/],
  ['a large file', `version: 1.22\n#${'x'.repeat(2 ** 20)}`, /larger than 1 MiB/],
  ['version 1.2', 'version: 1.2', /:1: version: Knative 1.2 is not a release that we know/],
  ['a later format', 'formatVersion: 2\nversion: 1.22', /:1: formatVersion: .*\n.*needs a newer one/],
  [
    'a boolean that is neither',
    'version: 1.22\nextensions: {hpa: maybe}',
    /:2: extensions.hpa: "maybe".*\n {2}write true or false/,
  ],
  [
    'a number with a leading zero',
    'version: 1.22\nhighAvailability: {replicas: 010}',
    /"010".*\n {2}write a whole number/,
  ],
  [
    'a value for a section',
    'version: 1.22\ningress: kourier',
    /:2: ingress: "kourier".*\n {2}write keys and values/,
  ],
  [
    'a bad address in a list',
    'version: 1.22\ningress:\n  service:\n    externalIPs:\n    - 192.0.2.1\n    - 192.0.2.300',
    /:6: ingress.service.externalIPs\[1\]/,
  ],
  ['millibytes', 'version: 1.22\nworkloads: {activator: {resources: {limits: {memory: 512m}}}}', /write Mi/],
  [
    'a mirror with no value',
    'version: 1.22\nregistry:\n  mirrors:\n    gcr.io:',
    /:4: registry.mirrors\["gcr.io"\]: the key has no value/,
  ],
  [
    'a mirror with no dot',
    'version: 1.22\nregistry: {mirrors: {gcr.io: mirror}}',
    /the host needs a dot or a port/,
  ],
  [
    'a missing CA file',
    'version: 1.22\nregistry: {caBundle: ca.pem}',
    /:2: registry.caBundle: ca.pem: no such file/,
  ],
  [
    'a missing required key',
    'version: 1.22\nedge:\n  address: 192.0.2.1',
    /:2: edge.nodes: this key is required/,
  ],
  [
    'a bad domain, and not the TLS that needs it',
    'version: 1.22\ndomain: a_b\ntls: {selfSigned: true}',
    /:2: domain:/,
  ],
])('%s is one error, with its place and cause', async (_name, yaml, expected) => {
  expect(await problemsOf(yaml)).toEqual([expect.stringMatching(expected)]);
});

test('a value in an unknown encoding is refused', async () => {
  const file = Buffer.from('version: 1.22\nworkloads: {activator: {env: {A: café}}}', 'latin1');
  expect(await problemsOf('', { 'knative.yaml': file })).toEqual([
    expect.stringContaining('knative.yaml: the file is not valid UTF-8'),
  ]);
});

test('errors of form and of meaning come at once, in the order of their lines', async () => {
  const problems = await problemsOf(`version: 1.22
namespace: Knative_Serving
ingress:
  version: 1.21
  servce: {type: NodePort}
workloads:
  activater: {replicas: 2}
  webhook:
    resources: {requests: {cpu: 9}}
tls: {selfSigned: true}
`);
  expect(problems.map((problem) => problem.split(': ').slice(0, 2).join(' '))).toEqual([
    'knative.yaml:2 namespace',
    'knative.yaml:4 ingress.version',
    'knative.yaml:5 ingress.servce',
    'knative.yaml:7 workloads.activater',
    'knative.yaml:9 workloads.webhook.resources.requests.cpu',
    'knative.yaml:10 tls',
  ]);
});

test('a password in a refused value is not repeated', async () => {
  const problems = await problemsOf(`version: 1.22
registry:
  proxy: {https: "http://me:hunter2@proxy.example.com:3128"}
  mirrors: {gcr.io: "me:hunter2@mirror.example.com"}`);
  expect(problems).toHaveLength(2);
  expect(problems.join()).not.toContain('hunter2');
});

test.each([
  ['ingress: {istio: {project: a}}', /use one of: install, /],
  ['ingress: {contour: {namespace: a}}', /use one of: install, /],
  ['tls: {name: a}', /use one of: /],
  ['registry: {replicas: 2}', /use one of: mirrors, /],
  ['name: knative', /use one of: /],
  ['tsl: {selfSigned: true}', /did you mean "tls"/],
  ['ingress: {type: NodePort}', /it belongs at ingress.service.type$/],
  ['ingress: {kourier: {externalIPs: [192.0.2.1]}}', /it belongs at ingress.service.externalIPs$/],
  ['ingress: {clusterDomain: a.local}', /it belongs at clusterDomain$/],
  ['workloads: {webhook: {limits: {cpu: 1}}}', /it belongs at workloads.<name>.resources.limits$/],
])('the hint for %s makes sense', async (yaml, hint) => {
  expect((await problemsOf(`version: 1.22\n${yaml}`)).find((text) => text.includes('unknown key'))).toMatch(
    hint,
  );
});
