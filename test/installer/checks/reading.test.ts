import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { formatFindings } from '../../../cli/text/findings.js';
import { resultOf } from '../../../installer/checks/check.js';
import { classifyDial } from '../../../installer/checks/doctor/activator-link.js';
import { DOCTOR_CHECKS } from '../../../installer/checks/doctor/index.js';
import { parseLogLine } from '../../../installer/addons/common/log-lines.js';
import { PREFLIGHT_CHECKS } from '../../../installer/checks/preflight/index.js';
import { endOf, policiesAgainst } from '../../../installer/checks/shared/network-policy.js';
import { judgeKubernetes } from '../../../installer/checks/shared/release.js';
import { remedyFor } from '../../../installer/knative/webhooks.js';
import { zonesOf } from '../../../installer/kube/cluster-domain.js';

const FAILED = 'Websocket connection could not be established';

describe("the activator's log", () => {
  test.each([
    [
      'dial tcp: lookup autoscaler.knative-serving.svc.cluster.local on [fd00::a]:53: read udp [fd00::1]:4000->[fd00::a]:53: i/o timeout',
      { kind: 'lookup', host: 'autoscaler.knative-serving.svc.cluster.local' },
    ],
    ['dial tcp: i/o timeout', { kind: 'lookup' }],
    ['dial tcp 10.96.1.2:8080: i/o timeout', { kind: 'silence', address: '10.96.1.2' }],
    [
      'dial tcp [fd00:10:96::5]:8080: connect: no route to host',
      { kind: 'silence', address: 'fd00:10:96::5' },
    ],
    ['dial tcp 10.96.1.2:8080: connect: connection refused', { kind: 'refused', address: '10.96.1.2' }],
    [
      'read tcp 10.1.0.2:59308->10.96.1.2:8080: read: connection reset by peer',
      { kind: 'cut', address: '10.96.1.2' },
    ],
    ['unexpected EOF', { kind: 'cut' }],
  ])('%s', (error, expected) => {
    const spellings = [
      JSON.stringify({ severity: 'ERROR', message: FAILED, error }),
      JSON.stringify({ level: 'error', msg: FAILED, error }),
      `2026-01-01T00:00:00Z\tERROR\tactivator\t${FAILED}\t${JSON.stringify({ error })}`,
      `${FAILED}: ${error}`,
    ];
    for (const line of spellings.map(parseLogLine)) {
      expect(line.text).toContain(FAILED);
      expect(classifyDial(line)).toEqual(expected);
    }
  });

  test("a failed handshake is the mesh's or a stranger's, by the answer", () => {
    const kindFor = (request: string) =>
      classifyDial(
        parseLogLine(JSON.stringify({ message: FAILED, error: 'websocket: bad handshake', request })),
      ).kind;
    expect(kindFor('HTTP/1.1 503 Service Unavailable\r\nServer: envoy\r\n\r\n')).toBe('cut');
    expect(kindFor('HTTP/1.1 404 Not Found\r\nServer: nginx\r\n\r\n')).toBe('stranger');
  });
});

test.each([
  ['.:53 {\n kubernetes wgs.local. in-addr.arpa ip6.arpa {\n  pods insecure\n }\n}', ['wgs.local']],
  [
    '.:53 {\r\n # kubernetes old.local\r\n kubernetes a.local b.local 10.0.0.0/8\r\n}',
    ['a.local', 'b.local'],
  ],
  ['dns://corp.local:53 {\n kubernetes {\n }\n}\n.:53 {\n forward . 192.0.2.1\n}', ['corp.local']],
  ['.:53 {\n forward . /etc/resolv.conf\n}', []],
])('the zones of the Corefile %j', (corefile, zones) => {
  expect(zonesOf(corefile)).toEqual(zones);
});

test.each([
  [{ policyTypes: ['Ingress'] }, true],
  [{ policyTypes: ['Egress'] }, true],
  [{ policyTypes: ['Ingress'], podSelector: { matchLabels: { app: 'webhook' } } }, false],
  [{ policyTypes: ['Ingress'], ingress: [{}] }, false],
  [{ policyTypes: ['Ingress'], ingress: [{ ports: [{ port: 9090 }] }] }, true],
  [{ policyTypes: ['Ingress'], ingress: [{ ports: [{ port: 8000, endPort: 8100 }] }] }, false],
  [{ policyTypes: ['Ingress'], ingress: [{ ports: [{ port: 8080, protocol: 'UDP' }] }] }, true],
  [
    {
      policyTypes: ['Ingress'],
      ingress: [{ from: [{ namespaceSelector: { matchLabels: { team: 'other' } } }] }],
    },
    true,
  ],
  [{ policyTypes: ['Ingress'], ingress: [{ from: [{ ipBlock: { cidr: '10.0.0.0/8' } }] }] }, false],
  [
    {
      policyTypes: ['Ingress'],
      ingress: [{ from: [{ ipBlock: { cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] } }] }],
    },
    true,
  ],
])('whether the policy %j blocks the activator is %s', (spec, blocks) => {
  const pod = (app: string): any => ({ metadata: { labels: { app } }, status: { podIP: '10.1.0.2' } });
  const flow = { from: endOf(pod('activator')), to: endOf(pod('autoscaler')), port: 8080 };
  expect(policiesAgainst(flow, [{ metadata: {}, spec } as any]).length > 0).toBe(blocks);
});

test("the Kubernetes minimum allows a vendor's suffix, and can be lowered", () => {
  expect(judgeKubernetes('v1.34.0-eks-1234', '1.22.0', undefined).status).toBe('pass');
  expect(judgeKubernetes('v1.33.9+k3s1', '1.22.0', undefined).status).toBe('fail');
  expect(judgeKubernetes('v1.33.9', '1.22.0', 'v1.33.0').status).toBe('warn');
});

test('a control plane that cannot reach an overlay network is told of hostNetwork, not of a firewall', () => {
  expect(remedyFor('failed calling webhook: Post "https://webhook": Address is not allowed')).toMatch(
    /^(?!.*firewall).*overlay.*hostNetwork/,
  );
});

test('ids are unique, and every cause is a check', () => {
  for (const checks of [PREFLIGHT_CHECKS, DOCTOR_CHECKS]) {
    const ids = checks.map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids).toEqual(expect.arrayContaining(checks.flatMap(({ symptomOf = [] }) => symptomOf)));
  }
});

test('whatever the cluster says, a report has no control character and fits 80 columns', () => {
  const text = fc.string({
    unit: fc.constantFrom(...'ab /-:\u001b[2J\u0007\r\n\t\u009b\u202e'),
    maxLength: 500,
    size: 'max',
  });
  fc.assert(
    fc.property(text, text, (message, line) => {
      const cause = resultOf('cause', { status: 'fail', message, remedy: message, evidence: [line] });
      const report = formatFindings([cause, { ...cause, id: 'symptom', causedBy: 'cause' }]);
      for (const row of report.split('\n')) expect(row).toMatch(/^[ -~]{0,80}$/);
    }),
    { seed: 5, numRuns: 40 },
  );
});
