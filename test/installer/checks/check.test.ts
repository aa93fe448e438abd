import { expect, test } from '@jest/globals';
import { formatFindings } from '../../../cli/text/findings.js';
import { certManagerKey } from '../../../installer/addons/cert-manager/switches.js';
import { outcomeOf, resultOf } from '../../../installer/checks/check.js';
import { notApplicable, skip } from '../../../installer/engine/check.js';

test('a check that throws is a warning, which the short report shows', async () => {
  const outcome = await outcomeOf({ id: 'broken', about: '', run: (context: any) => context.no.such }, {});
  expect(outcome.status).toBe('warn');
  expect(formatFindings([resultOf('broken', outcome)])).toMatch(/WARN {2}broken: this check broke off/);
});

test('only the skips that do not apply are left out, and they are still counted', () => {
  const results = [resultOf('contour', notApplicable('no Contour')), resultOf('capacity', skip('no node'))];
  expect(formatFindings(results, { all: true, onlyApplicable: true })).toBe(
    'skip  capacity: no node\n\n0 failed, 2 skipped',
  );
  expect(formatFindings(results, { all: true })).toContain('contour: no Contour');
});

test.each([
  [{ 'system-internal-tls': 'Enabled', 'certificate-class': 'other' }, '1.22.0', 'system-internal-tls'],
  [{ 'namespace-wildcard-cert-selector': '{}' }, '1.15.0', 'namespace-wildcard-cert-selector'],
  [{ 'external-domain-tls': 'Disabled', 'namespace-wildcard-cert-selector': '' }, '1.22.0', undefined],
  [{ 'auto-tls': 'Enabled' }, '1.11.0', 'auto-tls'],
  [
    { 'auto-tls': 'Enabled', 'certificate-class': 'net-http01.certificate.networking.knative.dev' },
    '1.11.0',
    undefined,
  ],
])('%j needs cert-manager in %s for %s', (network, release, key) => {
  expect(certManagerKey(network, release)).toBe(key);
});
