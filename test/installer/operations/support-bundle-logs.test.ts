import { expect, jest, test } from '@jest/globals';
import { ApiError } from '../../../installer/kube/api-error.js';
import { Collection } from '../../../installer/operations/support-bundle/collect.js';
import { doctorContextOf, objectOf } from '../checks/support.js';

const labels = { app: 'eventing-controller' };
const SOURCE = objectOf('sources.knative.dev/v1', 'PingSource', 'team/ping', { spec: { data: 'hush-hush' } });
const BY_HAND = [
  objectOf('apps/v1', 'Deployment', 'knative-serving/activator'),
  objectOf('apps/v1', 'Deployment', 'knative-eventing/eventing-controller', {
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels } } },
  }),
  objectOf('v1', 'Pod', 'knative-eventing/eventing-controller-1', {
    metadata: { labels },
    status: { containerStatuses: [{ name: 'controller', restartCount: 0 }] },
  }),
  objectOf('eventing.knative.dev/v1', 'Broker', 'team/events'),
  SOURCE,
];

async function bundleOf(forbidden?: string) {
  const context = await doctorContextOf(BY_HAND, 'cannot send hush-hush');
  const { cluster } = context.snapshot;
  const request = cluster.request.bind(cluster);
  jest.spyOn(cluster, 'request').mockImplementation(async (asked, read) => {
    if (asked.path.endsWith(`/${forbidden}`))
      throw new ApiError(asked.action, { reason: 'Forbidden', code: 403, message: 'forbidden' });
    return request(asked, read);
  });
  return new Collection(context).files([], () => '');
}

test("the log of someone else's Eventing is in a bundle, with users' values masked", async () => {
  expect((await bundleOf())['logs/knative-eventing/eventing-controller-1/controller.log']).toBe(
    'cannot send [redacted]\n',
  );
});

test('it is left out where those values cannot be read', async () => {
  const files = await bundleOf('pingsources');
  expect(JSON.stringify(files)).not.toContain('hush');
  expect(files['not-collected.txt']).toContain('events and logs are left out');
});
