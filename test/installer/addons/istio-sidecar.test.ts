import { expect, test } from '@jest/globals';
import { plannedWorkloads } from '../../../installer/checks/preflight/requests.js';
import { installationOf } from '../../support/survey.js';
import { EVENTING_STAND_IN } from '../../support/third-party.js';

test("a sidecar's requests count in each namespace of the install that is injected", async () => {
  const cpuOf = async (injectNamespaces: string[]) =>
    plannedWorkloads(
      await installationOf({ ingress: { istio: { injectNamespaces } }, eventing: EVENTING_STAND_IN }),
    ).find(({ workload }) => workload.metadata.name === 'eventing-controller')!.requests.cpu;
  expect((await cpuOf(['knative-eventing'])) - (await cpuOf([]))).toBeCloseTo(0.1);
});
