import { describe, expect, test } from '@jest/globals';
import { join } from 'node:path';
import { ROOT } from '../../../support/files.js';
import { synthesized } from '../../../support/synth.js';

const KOURIER = 'version: 1.22\ningress: {provider: kourier}\n';

describe('workloads', () => {
  test('every field reaches its place, and what is not named keeps its default', async () => {
    const { find } = await synthesized(`${KOURIER}workloads:
  activator:
    replicas: 25
    resources: {requests: {cpu: 0.5}, limits: {memory: 1Gi}}
    rollout: {maxSurge: 25%, maxUnavailable: 0}
    disruptionBudget: {maxUnavailable: 2}
    probes: {liveness: {initialDelaySeconds: 30}, startup: {failureThreshold: 60}}
    env: {GOGC: 200, EXTRA: yes}
    nodeSelector: {pool: system}
    tolerations: {key: system, operator: Exists}
    affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: []}}
    topologySpreadConstraints: [{topologyKey: rack}]
    priorityClassName: high
    hostNetwork: true
    labels: {team: platform}
    annotations: {note: "a: b"}`);
    const { metadata, spec } = find('Deployment', 'activator');
    const pod = spec.template.spec;
    const [container] = pod.containers;

    expect(spec.replicas).toBeUndefined();
    expect(find('HorizontalPodAutoscaler', 'activator').spec).toMatchObject({
      minReplicas: 25,
      maxReplicas: 25,
    });
    expect(spec.strategy).toEqual({
      type: 'RollingUpdate',
      rollingUpdate: { maxSurge: '25%', maxUnavailable: 0 },
    });
    expect(find('PodDisruptionBudget', 'activator-pdb').spec).toEqual({
      maxUnavailable: 2,
      selector: { matchLabels: { app: 'activator' } },
    });
    expect(container.resources).toMatchObject({
      requests: { cpu: '0.5', memory: '60Mi' },
      limits: { memory: '1Gi' },
    });
    expect(container.livenessProbe).toMatchObject({ initialDelaySeconds: 30, httpGet: { port: 8012 } });
    expect(container.startupProbe).toMatchObject({ failureThreshold: 60, httpGet: { port: 8012 } });
    expect(container.env.filter(({ name }) => ['GOGC', 'EXTRA'].includes(name))).toEqual([
      { name: 'GOGC', value: '200' },
      { name: 'EXTRA', value: 'yes' },
    ]);
    expect(pod).toMatchObject({
      nodeSelector: { pool: 'system' },
      tolerations: [{ key: 'system', operator: 'Exists' }],
      topologySpreadConstraints: [{ topologyKey: 'rack', maxSkew: 1, labelSelector: spec.selector }],
      priorityClassName: 'high',
      hostNetwork: true,
      dnsPolicy: 'ClusterFirstWithHostNet',
    });
    expect(Object.keys(pod.affinity).sort()).toEqual(['nodeAffinity', 'podAntiAffinity']);
    for (const holder of [metadata, spec.template.metadata]) {
      expect(holder).toMatchObject({ labels: { team: 'platform' }, annotations: { note: 'a: b' } });
    }
    expect(spec.selector.matchLabels).toEqual({ app: 'activator', role: 'activator' });
  });

  test('a workload with no HPA or budget gets them when asked, and leaves its count to the HPA', async () => {
    const { find } = await synthesized(
      `${KOURIER}workloads: {autoscaler: {autoscaling: {min: 2, max: 4}, disruptionBudget: {minAvailable: 1}}}`,
    );
    expect(find('Deployment', 'autoscaler').spec.replicas).toBeUndefined();
    expect(find('HorizontalPodAutoscaler', 'autoscaler').spec).toMatchObject({
      minReplicas: 2,
      maxReplicas: 4,
    });
    expect(find('PodDisruptionBudget', 'autoscaler-pdb').spec.minAvailable).toBe(1);
  });
});

describe('highAvailability', () => {
  const ISTIO = `version: 1.22\ningress: {istio: {install: manifest, manifest: {source: ${join(ROOT, 'test/fixtures/istio.yaml')}}}}\n`;

  test.each([
    ['Kourier', KOURIER],
    ['Istio', ISTIO],
  ])(
    'with %s, gives each Deployment its pods, a spread and one budget that allows a drain',
    async (_name, base) => {
      const { objects, find } = await synthesized(
        `${base}extensions: {hpa: true}\nhighAvailability: {replicas: 3}`,
      );
      const deployments = objects.filter(({ kind }) => kind === 'Deployment');
      const budgets = objects.filter(({ kind }) => kind === 'PodDisruptionBudget');
      expect(deployments.length).toBeGreaterThanOrEqual(7);
      expect(budgets.map(({ spec }) => [spec.maxUnavailable, spec.minAvailable])).toEqual(
        deployments.map(() => [1, undefined]),
      );
      for (const { metadata, spec } of deployments) {
        const autoscaler = find('HorizontalPodAutoscaler', metadata.name);
        expect([autoscaler?.spec.minReplicas, spec.replicas]).toEqual(
          autoscaler ? [3, undefined] : [undefined, 3],
        );
        expect(spec.template.spec.topologySpreadConstraints.map(({ topologyKey }) => topologyKey)).toEqual([
          'kubernetes.io/hostname',
          'topology.kubernetes.io/zone',
        ]);
      }
    },
  );

  test("gives way to a workload's own settings", async () => {
    const { find } = await synthesized(
      `${KOURIER}highAvailability: {replicas: 3}\nworkloads: {controller: {replicas: 2, disruptionBudget: {minAvailable: 1}}}`,
    );
    expect(find('Deployment', 'controller').spec.replicas).toBe(2);
    expect(find('PodDisruptionBudget', 'controller-pdb').spec.maxUnavailable).toBeUndefined();
  });
});
