import { expect, test } from '@jest/globals';
import { certManagerKey } from '../../../installer/addons/cert-manager/switches.js';

test.each([
  ['1.13.1', { 'system-internal-tls': 'enabled' }, undefined],
  ['1.13.1', { 'auto-tls': 'enabled' }, 'auto-tls'],
  ['1.14.1', { 'internal-encryption': 'true' }, 'internal-encryption'],
  ['1.14.1', { 'auto-tls': 'enabled', 'certificate-class': 'another' }, undefined],
  ['1.15.0', { 'auto-tls': 'enabled', 'certificate-class': 'another' }, 'auto-tls'],
])('Knative %s with %j needs cert-manager for %s', (release, network, key) => {
  expect(certManagerKey(network, release)).toBe(key);
});
