import { execa } from 'execa';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { configure, kubectl, read, settings, synth } from './cluster.js';
import type { Repository } from './git-server.js';
import { until } from './until.js';

/** One of the tools that apply our output, driven as its page of the manual says. */
export interface Engine {
  /** Synthesizes, and hands the output over. */
  publish(version: string, changes: object, options?: { isBroken: boolean }): Promise<void>;
  /** Returns once it has compared the last output with the cluster anew, and applied all that differs. */
  reconcile(): Promise<void>;
  /** Has it delete all that it may. */
  remove(): Promise<void>;
}

function helm({ folder }: Repository): Engine {
  const flags = [
    ...settings.clusterFlags.map((flag) => flag.replace('--context', '--kube-context')),
    '--namespace=kube-system',
    '--timeout=10m',
  ];
  const charts = () => readdirSync(folder).filter((name) => name.includes('-knative-'));
  async function install(waits: boolean, ...more: string[]) {
    for (const chart of charts()) {
      const wait = `--wait=${waits && !chart.startsWith('3-')}`;
      await execa('helm', ['upgrade', '--install', wait, ...more, ...flags, chart, join(folder, chart)]);
    }
  }
  return {
    async publish(version, changes, { isBroken } = { isBroken: false }) {
      configure(version, changes);
      await synth('--format=helm', `--dist=${folder}`);
      await install(!isBroken, `--no-hooks=${isBroken}`);
    },
    reconcile: () => install(true, '--no-hooks'),
    remove: async () =>
      void (await execa('helm', ['uninstall', '--wait', ...flags, ...charts().toReversed()])),
  };
}

function flux(repository: Repository): Engine {
  const inFlux = '--namespace=flux-system';
  const file = `--filename=${repository.folder}/dist/extras/gitops/flux.yaml`;
  let commit = '';
  async function request() {
    const now = String(Date.now());
    await kubectl([
      'annotate',
      inFlux,
      'gitrepositories,kustomizations',
      '--all',
      '--overwrite',
      `reconcile.fluxcd.io/requestedAt=${now}`,
    ]);
  }
  const engine: Engine = {
    async publish(version, changes, { isBroken } = { isBroken: false }) {
      configure(version, { ...changes, gitops: { engine: 'flux', repository: 'e2e' } });
      await synth(`--dist=${repository.folder}/dist`);
      commit = await repository.commit();
      await kubectl(['apply', inFlux, '--filename=-'], {
        apiVersion: 'source.toolkit.fluxcd.io/v1',
        kind: 'GitRepository',
        metadata: { name: 'e2e' },
        spec: { url: repository.url, ref: { branch: 'main' }, interval: '10m' },
      });
      await kubectl(['apply', inFlux, file]);
      await (isBroken ? request() : engine.reconcile());
    },
    async reconcile() {
      const countsOf = (items) => items.map(({ status }) => status?.history?.[0]?.lastReconciled);
      const before = countsOf((await read(inFlux, 'kustomizations')).items);
      await request();
      await until(async () => {
        const { items } = await read(inFlux, 'kustomizations');
        const readyOf = ({ status }) => status?.conditions?.find(({ type }) => type === 'Ready');
        const waiting = items.filter(
          (item, index) =>
            readyOf(item)?.status !== 'True' ||
            !item.status.lastAppliedRevision.endsWith(commit) ||
            countsOf(items)[index] === before[index],
        );
        return waiting.map((item) => `${item.metadata.name}: ${readyOf(item)?.message}`).join('\n');
      });
    },
    remove: async () => void (await kubectl(['delete', inFlux, file, '--timeout=10m'])),
  };
  return engine;
}

function argocd(repository: Repository): Engine {
  const application = ['--namespace=argocd', 'applications.argoproj.io/knative'];
  const merge = (patch: object) =>
    kubectl(['patch', ...application, '--type=merge', `--patch=${JSON.stringify(patch)}`]);
  const refresh = () => merge({ metadata: { annotations: { 'argocd.argoproj.io/refresh': 'normal' } } });
  let commit = '';
  let waitsForBroken = false;
  const engine: Engine = {
    async publish(version, changes, { isBroken } = { isBroken: false }) {
      configure(version, { ...changes, gitops: { engine: 'argocd', repository: repository.url } });
      await synth(`--dist=${repository.folder}/dist`);
      commit = await repository.commit();
      await kubectl([
        'apply',
        application[0]!,
        `--filename=${repository.folder}/dist/extras/gitops/application.yaml`,
      ]);
      await refresh();
      // What `argocd app terminate-op` does.
      if (waitsForBroken) await merge({ status: { operationState: { phase: 'Terminating' } } });
      waitsForBroken = isBroken;
      if (!isBroken) await engine.reconcile();
    },
    async reconcile() {
      await refresh();
      await until(async () => {
        const { metadata, operation, status } = await read(...application);
        const { sync, operationState, resources } = status;
        const isDone =
          sync.revision === commit && sync.status === 'Synced' && operationState.phase === 'Succeeded';
        if (isDone && !operation && !metadata.annotations['argocd.argoproj.io/refresh']) return undefined;
        const differing = resources
          .filter((resource) => resource.status !== 'Synced')
          .map(({ kind, name }) => `${kind}/${name}`);
        return `${operationState.phase}: ${operationState.message}; not synced: ${differing.join(', ')}`;
      });
    },
    async remove() {
      await merge({ metadata: { finalizers: ['resources-finalizer.argocd.argoproj.io'] } });
      await kubectl(['delete', ...application, '--timeout=10m']);
    },
  };
  return engine;
}

export const ENGINES = { helm, flux, argocd };
