import { expect, test } from '@jest/globals';
import { tlsSwitchOn } from '../../core/tls-switches.js';

test.each([
  [{}, undefined],
  [{ autoTLS: 'Enabled' }, 'autoTLS'],
  [{ autoTLS: 'enabled', 'auto-tls': 'disabled' }, undefined],
  [{ 'auto-tls': 'enabled', 'external-domain-tls': 'disabled' }, undefined],
  [{ 'auto-tls': 'disabled', 'external-domain-tls': 'enabled' }, 'external-domain-tls'],
  [{ 'system-internal-tls': 'disabled', 'internal-encryption': 'true' }, 'internal-encryption'],
  [{ 'cluster-local-domain-tls': 'enabled' }, undefined],
])('config-network with %j turns external or internal TLS on by %s', (network, key) => {
  expect(tlsSwitchOn(network, 'external', 'internal')).toBe(key);
});
