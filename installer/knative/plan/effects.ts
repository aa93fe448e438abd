import { startsWith } from '../../../core/field-path.js';
import { isKind, keyOf, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { componentOf, phaseOf } from '../../../core/markers.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { restartedBy, rollsUserPods } from '../../../releases/config-keys/index.js';
import { thirdPartyNamed } from '../../../releases/third-parties/index.js';
import type { ObjectChange } from '../../engine/types.js';
import { sourcesOf } from '../../kube/pods.js';
import type { ApplyPlan, Restart, RestartReason, Survey } from './types.js';

interface Setting {
  readonly configMap: Manifest['metadata'];
  readonly key: string;
}

/** What the changes do to pods that are running already, including what an earlier run left undone. */
export function planEffects(
  settings: ResolvedSettings,
  objects: readonly ObjectChange[],
  { inventory }: Survey,
  otherReasons: readonly RestartReason[],
): Pick<ApplyPlan, 'restarts' | 'staleBuckets' | 'userPodsRestartFor'> {
  const deployments = objects.filter(
    ({ object, live }) => live && isKind(object, 'Deployment') && phaseOf(object) !== 'apps',
  );
  const changed = objects.flatMap(changedSettings);
  const ofKnative = deployments.some(({ object }) => object.metadata.namespace === settings.namespace)
    ? changed.filter(({ configMap }) => configMap.namespace === settings.namespace)
    : [];

  function reasonFor(deployment: Manifest): string | undefined {
    const { name, namespace = '' } = deployment.metadata;
    const setting =
      ofKnative.find(
        ({ configMap, key }) =>
          namespace === settings.namespace &&
          restartedBy(configMap.name, key, settings.version).includes(name),
      ) ??
      changed.find(
        ({ configMap }) => configMap.namespace === namespace && isReadAtStart(configMap.name, deployment),
      );
    if (setting) return `it reads ${describe(setting)} only at start`;
    const other = otherReasons.map((reason) => reason(deployment)).find(Boolean);
    if (other) return other;
    const isPending = inventory?.restarts?.some(
      (pending) => pending.name === name && pending.namespace === namespace,
    );
    return isPending ? 'an earlier run did not get to it' : undefined;
  }

  const restarts = deployments
    .filter(({ adoption }) => !adoption)
    .flatMap(({ object }): Restart[] => {
      const reason = reasonFor(object);
      return reason
        ? [{ namespace: object.metadata.namespace ?? '', name: object.metadata.name, reason }]
        : [];
    });
  const changesBuckets = ofKnative.some(
    ({ configMap, key }) => configMap.name === 'config-leader-election' && key === 'buckets',
  );
  return {
    restarts,
    staleBuckets: (changesBuckets && restarts.length > 0) || inventory?.staleBuckets === true,
    userPodsRestartFor: ofKnative
      .filter(({ configMap, key }) => rollsUserPods(configMap.name, key, settings.version))
      .map(describe),
  };
}

/** The Deployments whose pods the changes replace anyway, by `keyOf`. */
export function rolledBy(changes: readonly ObjectChange[]): Set<string> {
  const rolled = changes.filter(
    ({ object, fields }) =>
      isKind(object, 'Deployment') && fields.some(({ path }) => startsWith(path, 'spec', 'template')),
  );
  return new Set(rolled.map(({ object }) => keyOf(object)));
}

function describe({ configMap, key }: Setting): string {
  return `${key} of ${configMap.name}`;
}

function changedSettings({ object, action, fields }: ObjectChange): Setting[] {
  if (!isKind(object, 'ConfigMap')) return [];
  const keys =
    action === 'create'
      ? Object.keys(object.data ?? {})
      : fields.filter(({ path }) => startsWith(path, 'data')).map(({ path }) => path[1]);
  return keys
    .filter((key) => typeof key === 'string')
    .filter((key) => key !== '_example')
    .map((key) => ({ configMap: object.metadata, key }));
}

/** A file or a variable from a ConfigMap, such as Envoy's bootstrap or a CA bundle, is read once. */
function isReadAtStart(configMap: string, deployment: Manifest): boolean {
  if (thirdPartyNamed(componentOf(deployment))?.readAtStart?.includes(configMap)) return true;
  return sourcesOf(podTemplateOf(deployment)?.spec).some((source) => source.configMap?.name === configMap);
}
