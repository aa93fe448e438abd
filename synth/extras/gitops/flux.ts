import { posix } from 'node:path';
import { isOfCertManager, lateObjects } from '../../../constructs/base/gitops/late.js';
import { readyPhaseOf } from '../../../constructs/base/gitops/order.js';
import { podTemplateOf, type Files, type Manifest } from '../../../core/manifest.js';
import { phaseOf, type Phase } from '../../../core/markers.js';
import { toYaml, toYamlStream } from '../../../core/yaml.js';
import { byPhase, manifestFile, phaseFileName } from '../../folder/phase-files.js';
import { GITOPS_FOLDER, type EngineSettings } from './settings.js';

/** The GitRepository that `flux bootstrap` creates. */
const BOOTSTRAP_SOURCE = 'flux-system';

interface Stage {
  readonly phase: Phase;
  readonly folder: string;
  readonly objects: readonly Manifest[];
}

/** A Kustomization for each phase, and a folder for each with a copy of that phase alone. */
export function fluxFiles(settings: EngineSettings, objects: readonly Manifest[]): Files {
  const stages = byPhase(objects).map((stage) => ({
    ...stage,
    folder: `${GITOPS_FOLDER}/${posix.basename(phaseFileName(stage.phase), '.yaml')}`,
  }));
  const kustomizations = stages.map((stage, index) =>
    kustomization(settings, stage, stages[index - 1], objects),
  );
  return {
    [`${GITOPS_FOLDER}/flux.yaml`]: sourceNote(settings) + toYamlStream(kustomizations),
    ...Object.fromEntries(stages.flatMap(stageFiles)),
  };
}

function stageFiles({ phase, folder, objects }: Stage): [string, string][] {
  const file = phaseFileName(phase);
  const index = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources: [file] };
  return [
    [`${folder}/kustomization.yaml`, toYaml(index)],
    [`${folder}/${file}`, manifestFile(objects)],
  ];
}

function kustomization(
  settings: EngineSettings,
  stage: Stage,
  previous: Stage | undefined,
  all: readonly Manifest[],
): Manifest {
  const nameOf = ({ phase }: Stage): string => `${settings.name}-${phase}`;
  const healthChecks = awaitedIn(stage.phase, all).map(
    ({ apiVersion, kind, metadata: { name, namespace } }) => ({ apiVersion, kind, name, namespace }),
  );
  return {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name: nameOf(stage), namespace: settings.namespace },
    spec: {
      sourceRef: { kind: 'GitRepository', name: sourceName(settings) },
      path: `./${posix.join(settings.path, stage.folder)}`,
      dependsOn: previous && [{ name: nameOf(previous) }],
      prune: !['crds', 'namespaces'].includes(stage.phase),
      interval: '10m',
      // A webhook can refuse a request for a moment after its pod is ready.
      retryInterval: '15s',
      timeout: '10m',
      // A Certificate's issuer, or an issuer's CA, may be in a later phase.
      ...(healthChecks.length > 0 ? { healthChecks } : { wait: !stage.objects.some(isOfCertManager) }),
    },
  };
}

/** Custom resources say little about themselves, so their phase stands for the workloads that act on them or need them. */
function awaitedIn(phase: Phase, objects: readonly Manifest[]): Manifest[] {
  const late = lateObjects(objects, 'workloads');
  return objects.filter((object) => {
    if (!podTemplateOf(object)) return false;
    if (phase === 'resources') return phaseOf(object) === 'workloads';
    return readyPhaseOf(object, objects) === phase && !(phase === 'workloads' && late.has(object));
  });
}

/** A source needs credentials, so it is the user's to create. `repository` may name it. */
function sourceName({ repository }: EngineSettings): string {
  return /^[a-z0-9][a-z0-9.-]*$/.test(repository) ? repository : BOOTSTRAP_SOURCE;
}

function sourceNote(settings: EngineSettings): string {
  const name = sourceName(settings);
  if (!settings.repository || settings.repository === name) return '';
  return `# The GitRepository ${name} must serve ${settings.repository}\n# To use another one, write its name as gitops.repository.\n`;
}
