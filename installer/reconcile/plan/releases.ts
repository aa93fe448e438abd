import { Refused } from '../../../core/errors.js';
import { keyOf, type Manifest } from '../../../core/manifest.js';
import { VERSION_LABEL } from '../../../core/markers.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { minorDistance, minorOf } from '../../../releases/version.js';
import type { Survey } from './types.js';

const SERVICES_CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'services.serving.knative.dev' },
};

export interface Installed {
  /** The release that was last applied, perhaps only in part. */
  readonly current: string;
  /** The release that was last applied to the end. */
  readonly settled: string;
}

/** Undefined when nothing depends on an earlier release: no controller runs, and no Knative Service is stored. */
export function installedRelease({
  inventory,
  live,
  controllers: [controller],
  isInUse,
}: Survey): Installed | undefined {
  const crd = live.get(keyOf(SERVICES_CRD));
  const isOurs = inventory && !(controller && inventory.state === 'uninstalled');
  const labelled = (controller ?? crd)?.metadata.labels?.[VERSION_LABEL];
  const current = isOurs ? inventory.plan.version : labelled;
  if (!isInUse || !current || !/^\d+\.\d+/.test(current)) return undefined;
  return { current, settled: (isOurs ? inventory.settledVersion : undefined) ?? current };
}

export function unsafeStep(
  { current, settled }: Installed,
  { version }: ResolvedSettings,
): Refused | undefined {
  if (minorDistance(current, version) < 0) {
    return new Refused(
      `the cluster has Knative ${current}, and ${version} would be a downgrade of the minor`,
      `Set version to ${minorOf(current)}. After a failed step, \`cdk8s-knative upgrade --rollback\` goes back.`,
    );
  }
  if (minorDistance(settled, version) > 1) {
    return new Refused(
      `the cluster has Knative ${settled}, and ${version} would skip a minor`,
      'Run `cdk8s-knative upgrade`, which walks there one minor at a time.',
    );
  }
  return undefined;
}

/** A cluster has room for one Knative: its CRDs and webhooks are cluster-wide. */
export function otherNamespace(
  { namespace }: ResolvedSettings,
  { inventory }: Survey,
  controllers: readonly Manifest[],
): Refused | undefined {
  const recorded = inventory && inventory.state !== 'uninstalled' ? [inventory.plan.namespace] : [];
  const other = [...recorded, ...controllers.map(({ metadata }) => metadata.namespace)].find(
    (found) => found !== namespace,
  );
  if (!other) return undefined;
  return new Refused(
    `Knative is installed in namespace ${other}, and the configuration says ${namespace}`,
    `Set namespace to ${other}, or uninstall it there first.`,
  );
}
