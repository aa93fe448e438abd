import { expect, test } from '@jest/globals';
import { refuseIstioJumpBack } from '../../../../installer/addons/istio/upgrade.js';
import { releasesToReturnTo } from '../../../../installer/operations/upgrade/rollback.js';
import { installationOf } from '../../../support/survey.js';

const BEFORE = { version: '1.22.0', ingressVersion: '1.22.1' };
const at = (version: string, settledVersion = version, more = {}): any => ({
  inventory: { plan: { version }, settledVersion },
  ...more,
});
const step = (from: object) => ({ unfinished: { from } });
const PAUSED = { pausedFrom: BEFORE };

test.each([
  ['a failed step', at('1.23.0', '1.22.0', step(BEFORE)), '1.23.0', BEFORE],
  ['a failed apply', at('1.23.0', '1.22.0'), '1.23.0', { version: '1.22.0' }],
  ['a rollback that is nearly done', at('1.22.0', '1.22.0', step(BEFORE)), '1.22.0', BEFORE],
  ['a pause', at('1.23.0', '1.23.0', PAUSED), '1.23.0', BEFORE],
  [
    'a pause whose migration has failed',
    at('1.23.0', '1.23.0', { ...PAUSED, ...step({ version: '1.23.0' }) }),
    '1.23.0',
    BEFORE,
  ],
  ['a patch during a pause, to the configured one', at('1.23.1', '1.23.1', PAUSED), '1.23.0', undefined],
  ['a finished upgrade, to the configured minor', at('1.23.0'), '1.22.1', undefined],
  ['a finished patch, to the configured one', at('1.22.1'), '1.22.0', undefined],
])('where a rollback goes from %s', (_name, start, configured, expected) => {
  expect(releasesToReturnTo(start, configured)).toEqual(expected);
});

test.each([
  ['1.21.3', 'downgrade of the minor'],
  ['1.23.0', 'no unfinished step'],
  ['1.24.0', 'no unfinished step'],
])('a finished 1.23.0 is not rolled back with %s in the configuration', (configured, message) => {
  expect(() => releasesToReturnTo(at('1.23.0'), configured)).toThrow(message);
});

test('Istio goes back by one minor at most', async () => {
  const earlier = await installationOf({ version: '1.16', ingress: { provider: 'istio' } });
  expect(() => refuseIstioJumpBack({ istioVersion: '1.24.2' }, earlier)).toThrow('cannot replace 1.24.2');
  expect(() => refuseIstioJumpBack({ istioVersion: '1.23.6' }, earlier)).not.toThrow();
});
