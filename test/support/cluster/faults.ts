import type { CheckResult } from '../../../installer/checks/check.js';
import type { Cluster as Connection } from '../../../installer/kube/cluster.js';
import { connect, type ConnectOptions } from '../../../installer/kube/connect.js';
import { PHASES, phaseOf } from '../../../core/markers.js';
import { toYamlStream } from '../../../core/yaml.js';
import { eventually } from './eventually.js';
import type { Cluster } from './index.js';
import type { PodOutcome, PodState } from './stand-ins/pod-status.js';
import { isReady } from './stand-ins/pod-status.js';

const connections: Connection[] = [];
// The benchmarks load this file too, outside Jest.
(globalThis as any).afterEach?.(
  async () => void (await Promise.all(connections.splice(0).map((connection) => connection.close()))),
);

/** A connection for calling operations in this process. It closes when the test ends. */
export async function connectTo(env: Cluster['env'], options: Partial<ConnectOptions> = {}) {
  Object.assign(process.env, { PATH: env.PATH, HOME: env.HOME });
  const connection = await connect({ kubeconfig: env.KUBECONFIG, timeout: 60_000, ...options });
  connections.push(connection);
  return connection;
}

export const byId = (results: readonly CheckResult[]) =>
  Object.fromEntries(results.map((one) => [one.id, one]));

export const idsWith = (status: string, results: readonly CheckResult[]) =>
  results.filter((one) => one.status === status).map(({ id }) => id);

/** The failures that are nothing's symptom. */
export const rootCauses = (results: readonly CheckResult[]) =>
  idsWith(
    'fail',
    results.filter(({ causedBy }) => !causedBy),
  );

export const textOf = ({ message, remedy, evidence = [] }: CheckResult) =>
  [message, ...evidence, remedy].join('\n');

/** Waits until every Deployment is rolled out, and every Service's endpoints agree. */
export function settled(cluster: Cluster) {
  return eventually('the workloads are Ready', async () => {
    const [deployments = [], pods = [], slices = [], scalers = []] = await Promise.all(
      [
        'deployments.apps',
        'pods',
        'endpointslices.discovery.k8s.io',
        'horizontalpodautoscalers.autoscaling',
      ].map((resource) => cluster.api.list(resource)),
    );
    // An HPA takes its first look some seconds after it is made, and then starts the pods up to its minimum.
    const isBelowMinimum = ({ metadata, spec }: any) =>
      scalers.some(
        (scaler) =>
          scaler.spec.scaleTargetRef.name === metadata.name &&
          spec.replicas > 0 &&
          spec.replicas < scaler.spec.minReplicas,
      );
    return (
      !deployments.some(isBelowMinimum) &&
      deployments.every(
        ({ metadata, spec, status }) =>
          status.observedGeneration === metadata.generation &&
          [status.readyReplicas, status.updatedReplicas, status.replicas].every(
            (count = 0) => count === spec.replicas,
          ),
      ) &&
      pods.every((pod) => isReady(pod) || pod.status.phase === 'Succeeded') &&
      slices.every(({ endpoints }) => (endpoints ?? []).every(({ conditions }: any) => conditions.ready))
    );
  });
}

/** Installs synthesized objects with plain kubectl, phase by phase. */
export async function installObjects(cluster: Cluster, objects: readonly any[]) {
  for (const phase of PHASES) {
    const input = toYamlStream(objects.filter((object) => phaseOf(object) === phase));
    if (!input) continue;
    await eventually(`${phase} are applied`, () =>
      cluster.kubectl(['apply', '--server-side', '-f', '-'], input),
    );
    await settled(cluster);
  }
}

/** Builds faults in a cluster. */
export class Faults {
  constructor(private readonly cluster: () => Cluster) {}

  create(object: any) {
    return eventually(`${object.kind} is created`, () => this.cluster().api.create(object));
  }

  configMap(id: string, data: Record<string, string>) {
    const [namespace, name] = id.split('/');
    return this.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name }, data });
  }

  /** Makes a group served, by a CRD that takes any object. */
  async serve(group: string, kind: string, scope = 'Cluster') {
    const plural = `${kind.toLowerCase().replace(/([^aeiou])y$/, '$1ie')}s`;
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const annotations = { 'api-approved.kubernetes.io': 'unapproved, for a test' };
    const isListed = async () => {
      const { api } = this.cluster();
      const { groups } = await api.request('GET', '/apis');
      const { resources } = await api.request('GET', `/apis/${group}/v1`);
      return (
        groups.some(({ name }: any) => name === group) && resources.some((one: any) => one.kind === kind)
      );
    };
    await this.create({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${group}`, annotations },
      spec: {
        group,
        scope,
        names: { kind, plural },
        versions: [{ name: 'v1', served: true, storage: true, schema }],
      },
    });
    await eventually(`${group} is served`, isListed);
  }

  /** Puts a Deployment's pods in a state, with a log, and waits until the Deployment and its endpoints show it. */
  async breakPods(
    id: string,
    outcome: PodState | PodOutcome,
    logs?: { current?: string; previous?: string },
  ) {
    const cluster = this.cluster();
    const [namespace] = id.split('/');
    const labels = (await cluster.api.get('deployments.apps', id)).spec.selector.matchLabels;
    if (logs) cluster.kubelet.setLogs({ namespace, labels }, logs);
    cluster.kubelet.setOutcome({ namespace, labels }, outcome);
    await eventually(`${id} is not Ready`, async () => {
      const slices = await cluster.api.list('endpointslices.discovery.k8s.io', { namespace });
      const ready = slices
        .flatMap(({ endpoints }) => endpoints ?? [])
        .filter(({ conditions }) => conditions.ready);
      const selector = Object.entries(labels)
        .map((pair) => pair.join('='))
        .join();
      const pods = (await cluster.api.list('pods', { namespace, labels: selector })).map(
        ({ metadata }) => metadata.name,
      );
      const { status } = await cluster.api.get('deployments.apps', id);
      return !status.readyReplicas && !ready.some(({ targetRef }) => pods.includes(targetRef?.name));
    });
  }
}

export function deployment(id: string, pod: object = {}, labels: Record<string, string> = {}) {
  const [namespace, name] = id.split('/');
  const all = { app: name, ...labels };
  const template = {
    metadata: { labels: all },
    spec: { containers: [{ name: 'main', image: 'registry.example.com/app:1' }], ...pod },
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { namespace, name, labels: all },
    spec: { selector: { matchLabels: all }, template },
  };
}

/** The Deployment that Knative makes for a Service's first Revision. */
export function revisionDeployment(namespace: string, service: string, container: object = {}) {
  const containers = [
    { name: 'user-container', image: `registry.example.com/${service}:1`, ...container },
    {
      name: 'queue-proxy',
      image: 'gcr.io/knative-releases/queue:1',
      resources: { requests: { cpu: '25m' } },
    },
  ];
  const labels = {
    'serving.knative.dev/service': service,
    'serving.knative.dev/revision': `${service}-00001`,
  };
  return deployment(`${namespace}/${service}-00001-deployment`, { containers }, labels);
}

export const namespace = (name: string, labels: Record<string, string> = {}) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels },
});

export const corefile = (domain: string) => ({
  Corefile: `.:53 {\n    errors\n    kubernetes ${domain} in-addr.arpa ip6.arpa {\n       pods insecure\n    }\n    forward . /etc/resolv.conf\n}\n`,
});

/** A line as Knative's logger writes it. */
export const logLine = (message: string, fields: object = {}) =>
  `${JSON.stringify({ severity: 'ERROR', timestamp: '2026-01-01T00:00:00Z', message, ...fields, stacktrace: 'main.main\n\tmain.go:1' })}\n`;

export const dialFailure = (error: string, fields: object = {}) =>
  logLine('Websocket connection could not be established', { error, ...fields }) +
  logLine('Healthcheck failed: connection has not yet been established', { severity: 'WARNING' });
