import { expect } from '@jest/globals';
import { execa } from 'execa';
import { mirrorImage } from '../../core/mirror.js';
import { findIstioctl } from '../../installer/addons/istio/istioctl.js';
import { istioFor, versionsOf } from '../../releases/index.js';
import { minorDistance } from '../../releases/version.js';
import { eventually } from '../support/cluster/eventually.js';
import { describeUnless } from '../support/skip.js';
import { deployHello, inCluster, json, kubectl, NAMESPACE, read, registry, settings } from './cluster.js';

export const ISTIO = istioFor(settings.to);
/** The newest tested Istio of the minor before. */
export const EARLIER_ISTIO = versionsOf('net-istio')
  .map(istioFor)
  .findLast((version) => Math.abs(minorDistance(version, ISTIO)) === 1 && version < ISTIO);
export const noEarlierIstio = EARLIER_ISTIO ? undefined : `no tested Istio is older than ${ISTIO}`;

/** In the range for benchmarks, which no network routes. Only kube-proxy answers it. */
export const EXTERNAL_IP = '198.18.0.81';

/** Sidecars everywhere, small enough for a node of two CPUs. */
export const SIDECARS = {
  sidecarInjection: true,
  injectNamespaces: [NAMESPACE],
  proxy: { resources: { requests: { cpu: '10m', memory: '40Mi' } } },
};

export const describeInstall = (install: string, ...reasons: (string | undefined)[]) =>
  describeUnless(
    settings.istioInstalls.includes(install) ? undefined : `E2E_ISTIO lacks ${install}`,
    ...reasons,
  );

export async function istioctl(args: string[], version = ISTIO) {
  const binary = await findIstioctl(version);
  expect(binary?.version).toBe(version);
  return (await execa(binary!.path, args)).stdout;
}

export const imageOf = (name: string, version = ISTIO) =>
  mirrorImage(`docker.io/istio/${name}:${version}`, registry);

/** A sidecar is an init container where Kubernetes keeps those running. */
export const proxyOf = ({ spec }: any) =>
  [...spec.containers, ...(spec.initContainers ?? [])].find(({ name }) => name === 'istio-proxy');

/** The newest pod with a label. */
export const podOf = async (selector: string, namespace = NAMESPACE) =>
  (
    await read(
      'pods',
      `--selector=${selector}`,
      `--namespace=${namespace}`,
      '--sort-by=.metadata.creationTimestamp',
    )
  ).items.at(-1);

export async function expectSettled() {
  expect(await json(['diff'])).toMatchObject({ changes: [] });
  expect(await json(['apply'])).toMatchObject({ changed: false });
}

/** A new Service answers through both gateways, so istiod has given each a listener, a route and endpoints. */
async function expectServing() {
  const local = await deployHello();
  const { host } = new URL((await read('ksvc/hello')).status.url);
  const wget = 'busybox timeout 30 wget -q -O - "$@"';
  for (const args of [[local], ['--header', `Host: ${host}`, `http://${EXTERNAL_IP}`]])
    expect(await eventually(`${args.at(-1)} answers`, () => inCluster(wget, ...args))).toContain('Hello');
}

export async function expectHealthy() {
  const { checks } = await json(['doctor']);
  expect(checks).toContainEqual(expect.objectContaining({ id: 'sidecars', status: 'pass' }));
  expect(checks.filter(({ status }) => status === 'warn')).toEqual([]);
}

/** Nothing differs, `doctor` has no warning, and a Service answers. */
export async function expectWorking() {
  await expectSettled();
  await expectHealthy();
  await expectServing();
}

/** What has Istio's name anywhere, and all that is in its namespace but what Kubernetes puts there. */
export async function istioObjects() {
  const names = async (...args: string[]) => (await kubectl(['get', ...args, '--output=name'])).split('\n');
  const everywhere = await names(
    'crds,clusterroles,clusterrolebindings,mutatingwebhookconfigurations,validatingwebhookconfigurations',
  );
  const inside = await names(
    'deployments,services,hpa,pdb,serviceaccounts,roles,rolebindings',
    '--namespace=istio-system',
  );
  return [
    ...everywhere.filter((name) => name.includes('istio')),
    ...inside.filter((name) => name && name !== 'serviceaccount/default'),
  ];
}
