import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { configText } from '../../../core/config-keys/index.js';
import { durationSeconds, plainDecimal } from '../../../core/config-keys/numbers.js';

test.each<[string, string, string | number | boolean, string]>([
  ['autoscaler', 'enable-scale-to-zero', false, 'false'],
  ['config-autoscaler', 'enable-scale-to-zero', 'yes', 'true'],
  ['autoscaler', 'enable-scale-to-zero', 'Off', 'false'],
  ['autoscaler', 'min-scale', '1.0', '1'],
  ['autoscaler', 'max-scale', '1e3', '1000'],
  ['autoscaler', 'panic-window-percentage', '10.0', '10.0'],
  ['autoscaler', 'activator-capacity', 1e21, '1000000000000000000000'],
  ['observability', 'tracing-sampling-rate', '1e-7', '0.0000001'],
  ['observability', 'runtime-profiling', 'Enabled', 'enabled'],
  ['features', 'multi-container', true, 'enabled'],
  ['features', 'multi-container', 'no', 'disabled'],
  ['features', 'secure-pod-defaults', 'AllowRootBounded', 'AllowRootBounded'],
  ['network', 'autoTLS', 'True', 'enabled'],
  ['network', 'internal-encryption', 'on', 'true'],
  ['defaults', 'enable-service-links', 'yes', 'true'],
  ['defaults', 'revision-cpu-limit', 0.5, '0.5'],
  ['defaults', 'container-name-template', 'no', 'no'],
  ['deployment', 'queue-sidecar-rootca', ' a\nb\n', ' a\nb\n'],
  ['autoscaler', 'from-the-future', 'yes', 'yes'],
  ['unknown', 'key', true, 'true'],
])('%s %s: %j is written %j', (configMap, key, value, text) => {
  expect(configText(configMap, key, value)).toBe(text);
});

test('a number is written with no exponent and keeps its value', () => {
  const property = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
    expect(plainDecimal(value)).toMatch(/^-?\d+(\.\d+)?$/);
    expect(Number(plainDecimal(value)) === value).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a duration is the sum of its terms', () => {
  const property = fc.property(fc.nat(999), fc.nat(999), fc.nat(999), (hours, minutes, seconds) => {
    expect(durationSeconds(`${hours}h${minutes}m${seconds}s500ms`)).toBe(
      hours * 3600 + minutes * 60 + seconds + 0.5,
    );
  });
  fc.assert(property, { seed: 1 });
});

test.each(['', '5', '1d', 's', '1 s', '1S', '1m-1s', '3000000h'])('%j is not a duration', (text) => {
  expect(durationSeconds(text)).toBeNaN();
});
