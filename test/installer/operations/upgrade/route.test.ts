import { expect, test } from '@jest/globals';
import { refuseOldKubernetes } from '../../../../installer/operations/upgrade/route.js';

test('a cluster that can go part of the way is told how far', () => {
  expect(() => refuseOldKubernetes('v1.31.4-eks-2d5f260', '1.15.3', '1.22.1', undefined)).toThrow(
    'as far as Knative 1.18',
  );
});
