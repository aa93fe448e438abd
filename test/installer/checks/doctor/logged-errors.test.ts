import { describe, expect, test } from '@jest/globals';
import { API_FAILURE, parseLogLine } from '../../../../installer/addons/common/log-lines.js';
import { apiRemedy } from '../../../../installer/checks/doctor/api-access.js';
import { repeatedErrors } from '../../../../installer/checks/doctor/logged-errors.js';
import { logLine } from '../../../support/cluster/faults.js';

const NOW = Date.parse('2026-01-01T12:00:00Z');
const logAt = (ages: number[], line: string | ((index: number) => string)) =>
  ages
    .map((age, index) => {
      const time = new Date(NOW - age * 1000).toISOString().replace('Z', '000000Z');
      return `${time} ${(typeof line === 'string' ? line : line(index)).trimEnd()}`;
    })
    .join('\n');
const found = (log: string, settledAt = 0) => repeatedErrors(log, settledAt, NOW);

const STEADY = [45, 35, 25, 15, 5];
const reconcile = (error: string, key = 'default/a') =>
  logLine('Reconcile error', { error, 'knative.dev/key': key });
const DENIED = reconcile('failed to create deployment: denied by policy');

describe('an error that a Ready pod logs', () => {
  test.each([
    ['in JSON', DENIED, 'Reconcile error: failed to create deployment: denied by policy (default/a)'],
    ["with zap's own keys", '{"level":"error","msg":"Failed","error":"boom"}', 'Failed: boom'],
    [
      'by the console encoder',
      '2026-01-01T00:00:00Z\tERROR\tcontroller\tFailed\t{"error":"boom"}',
      'Failed: boom',
    ],
    ['by klog', 'E0101 00:00:00.000000 1 reflector.go:205] "Failed to watch"', 'Failed to watch'],
    ["by Go's plain log", '2026/01/01 00:00:00 failed to upload metrics: no such host', 'no such host'],
  ])('counts when it goes on, %s', (_, line, text) => {
    expect(found(logAt(STEADY, line))).toEqual([{ text: expect.stringContaining(text), times: 5 }]);
  });

  test('counts whatever port it names, at the longest back-off, and in a flood', () => {
    const reset = (index: number) => logLine('Failed', { error: `read tcp 10.1.0.2:${5000 + index}: reset` });
    expect(found(logAt(STEADY, reset))).toHaveLength(1);
    expect(found(logAt([2900, 1900, 900], DENIED))).toHaveLength(1);
    expect(found(logAt(Array(500).fill(1), DENIED))).toHaveLength(1);
  });

  const scrape = logLine('Failed to scrape metrics', {
    error: 'pods exhausted',
    'knative.dev/key': 'default/a',
  });
  test.each([
    ['in a short burst', logAt([9, 8, 7, 6, 5], DENIED)],
    ['that has stopped', logAt([400, 380, 360, 340], DENIED)],
    [
      'once for each of many Services',
      logAt(STEADY, (index) => reconcile('not found', `default/app-${index}`)),
    ],
    ['at each scale to zero', logAt([201, 200, 101, 100, 2, 1], scrape)],
    ['as a warning', logAt(STEADY, logLine('Failed probing pods', { severity: 'WARNING', error: 'boom' }))],
    [
      'for a conflict',
      logAt(STEADY, reconcile('Operation cannot be fulfilled on routes "a": the object has been modified')),
    ],
    [
      'for an invalid object',
      logAt(STEADY, logLine('Failed the resource specific validation', { error: 'missing' })),
    ],
    ['for a port probe', logAt(STEADY, logLine('http: TLS handshake error from 10.1.0.1:4000: EOF'))],
  ])('does not count %s', (_, log) => {
    expect(found(log)).toEqual([]);
  });

  test('does not count when it ended as the last pod turned Ready', () => {
    expect(found(logAt(STEADY, DENIED), NOW - 4000)).toEqual([]);
  });
});

describe('a failed request to the API server', () => {
  const version = (error: string) =>
    logLine('Version check failed', { error: `Get "https://10.96.0.1:443/version": ${error}` });
  test.each([
    [version('dial tcp 10.96.0.1:443: i/o timeout'), /NetworkPolicies/],
    [version('proxyconnect tcp: connection refused'), /goes through a proxy/],
    [version('tls: failed to verify certificate: x509: unknown authority'), /does not trust/],
    [
      logLine('Version check failed', {
        error: 'the server has asked for the client to provide credentials',
      }),
      /token/,
    ],
    ['2026/01/01 00:00:00 Timed out attempting to get k8s version: EOF', /NetworkPolicies/],
    [
      'Please install cert-manager: Get "https://[fd00::1]:443/apis/cert-manager.io/v1": EOF',
      /NetworkPolicies/,
    ],
    [
      'configmaps "config-logging" is forbidden: User "system:serviceaccount:a:controller" cannot get',
      /lacks a right/,
    ],
  ])('is told by its error (%#)', (line, remedy) => {
    const { text } = parseLogLine(line);
    expect(text).toMatch(API_FAILURE);
    expect(apiRemedy(text)).toMatch(remedy);
  });

  test.each([
    'Version check failed: kubernetes version "1.25.3" is not compatible, need at least "1.26.0-0"',
    'Failed to get k8s version kubernetes version "1.25.3" is not compatible, need at least "1.26.0-0"',
    'Please install cert-manager: the server could not find the requested resource',
    'Unable to fetch image: Get "https://registry.example.com/v2/": i/o timeout',
  ])('is not: %s', (text) => {
    expect(text).not.toMatch(API_FAILURE);
  });
});
