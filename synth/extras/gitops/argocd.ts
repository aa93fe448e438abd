import { posix } from 'node:path';
import type { Files, Manifest } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import { toYaml } from '../../../core/yaml.js';
import { ignoreDifferences } from './ignore-differences.js';
import { GITOPS_FOLDER, type EngineSettings } from './settings.js';

const API_VERSION = 'argoproj.io/v1alpha1';

/** The label of the clusters in Argo CD that belong to the fleet. */
const FLEET_LABEL = 'cdk8s-knative/fleet';

const SYNC_POLICY = {
  automated: { prune: true, selfHeal: true },
  syncOptions: [
    'ServerSideApply=true',
    'RespectIgnoreDifferences=true',
    'SkipDryRunOnMissingResource=true',
    // Jobs are replaced when they are applied, and should run once.
    'ApplyOutOfSyncOnly=true',
  ],
  // A webhook can refuse a request for a moment after its pod is ready.
  retry: { limit: 10, backoff: { duration: '10s', factor: 2, maxDuration: '3m' } },
};

/** An Application for Argo CD's own cluster, and an ApplicationSet for a fleet. Neither has a finalizer that deletes. */
export function argoFiles(settings: EngineSettings, installation: Installation): Files {
  const metadata = { name: settings.name, namespace: settings.namespace };
  const spec = applicationSpec(settings, installation, { server: 'https://kubernetes.default.svc' });
  return {
    [`${GITOPS_FOLDER}/application.yaml`]: toYaml({
      apiVersion: API_VERSION,
      kind: 'Application',
      metadata,
      spec,
    }),
    [`${GITOPS_FOLDER}/application-set.yaml`]: toYaml(applicationSet(settings, installation)),
  };
}

function applicationSpec(
  settings: EngineSettings,
  installation: Installation,
  cluster: { server: string },
): object {
  return {
    project: settings.project,
    source: {
      repoURL: settings.repository,
      targetRevision: settings.revision,
      path: settings.path,
      directory: { include: '[0-9]*.yaml' },
    },
    destination: { ...cluster, namespace: installation.settings.namespace },
    syncPolicy: SYNC_POLICY,
    ignoreDifferences: ignoreDifferences(installation),
  };
}

function applicationSet(settings: EngineSettings, installation: Installation): Manifest {
  const { name, namespace } = settings;
  const parent = posix.dirname(settings.path);
  // Several configurations are synthesized side by side, one folder a cluster. A top-level folder serves them all.
  const path = parent === '.' ? settings.path : `${parent}/{{.name}}`;
  return {
    apiVersion: API_VERSION,
    kind: 'ApplicationSet',
    metadata: { name, namespace },
    spec: {
      goTemplate: true,
      goTemplateOptions: ['missingkey=error'],
      generators: [{ clusters: { selector: { matchLabels: { [FLEET_LABEL]: name } } } }],
      syncPolicy: { preserveResourcesOnDeletion: true },
      template: {
        metadata: { name: `${name}-{{.nameNormalized}}` },
        spec: applicationSpec({ ...settings, path }, installation, { server: '{{.server}}' }),
      },
    },
  };
}
