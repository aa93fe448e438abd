import { expect, test } from '@jest/globals';
import { NetHttp01 } from '../../../constructs/tls/net-http01.js';
import { built, podOf } from '../../support/third-party.js';

test('the controller asks the ACME server that is named', () => {
  const acmeServer = 'https://ca.example.com/directory';
  const [controller] = podOf(
    built(NetHttp01, { version: '1.12', acmeServer }),
    'net-http01-controller',
  ).containers;
  expect(controller.args).toEqual(['-acme-endpoint', acmeServer]);
});
