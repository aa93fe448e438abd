import { expect, test } from '@jest/globals';
import { bundleChanges } from '../../../installer/addons/cert-manager/index.js';

const PEM = 'knative-eventing-bundle.pem';
const bundle = (name: string, namespace: string, data?: object): any => ({
  metadata: { name, namespace },
  data,
});
const filled = { 'ca.crt': 'CA', [PEM]: 'CA' };

test.each([
  ["Serving's gets the one key", [bundle('ours', 'knative-serving')], { 'ca.crt': 'CA' }],
  ["Eventing's gets the file that its connectors read too", [bundle('ours', 'knative-eventing')], filled],
  ['one that is full is not written', [bundle('ours', 'knative-eventing', filled)], {}],
  [
    'a renewed CA replaces both',
    [bundle('ours', 'knative-eventing', { 'ca.crt': 'old', [PEM]: 'old' })],
    filled,
  ],
  [
    "that file is left to a user's bundle that has it",
    [bundle('ours', 'knative-eventing', filled), bundle('theirs', 'knative-eventing', { [PEM]: 'other' })],
    { [PEM]: null },
  ],
  ['a missing one is not written', [bundle('theirs', 'knative-eventing')], {}],
])('of the trust bundles, %s', (_, live, changes) => {
  expect(bundleChanges('ours', live, 'CA')).toEqual(changes);
});
