import { expect, test } from '@jest/globals';
import { hasFailed, troublesByStatus } from '../../../../installer/checks/doctor/service-trouble.js';

test.each([
  ['CertificateProvisionFailed', false],
  ['RevisionMissing', true],
])('a Service that is not Ready for %s has failed: %s', async (reason, expected) => {
  const conditions = ['Ready', 'RoutesReady'].map((type) => ({ type, status: 'False', reason }));
  const service: any = {
    apiVersion: 'serving.knative.dev/v1',
    kind: 'Service',
    metadata: { name: 'a', namespace: 'b' },
    status: { conditions },
  };
  expect((await troublesByStatus([service], [])).map(hasFailed)).toEqual([expected]);
});
