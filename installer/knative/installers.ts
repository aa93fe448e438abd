import type { OwnerReference } from 'kubernetes-types/meta/v1.js';
import { Refused } from '../../core/errors.js';
import type { Manifest } from '../../core/manifest.js';
import { APPLICATION, MANAGED_BY_LABEL, NAME_LABEL } from '../../core/markers.js';
import { managersOf } from '../engine/fields/owners.js';
import { wasAppliedByUs } from '../engine/ownership.js';
import type { FoundKnative } from './discover.js';
import { HELM_MANAGER, OPERATOR_MANAGER } from './managers.js';

export type Manager = 'cdk8s-knative' | 'operator' | 'helm' | 'flux' | 'argocd' | 'kubectl';

/** The installers that `--adopt-from` takes an install from. */
export type AdoptionSource = 'operator' | 'helm';

/** The Operator's kinds, each with the Deployment that shows what an object of it has installed. */
export const OPERATOR_KINDS: Readonly<Record<string, string>> = {
  KnativeServing: 'controller',
  KnativeEventing: 'eventing-controller',
};

/** Another tool that installs Knative and keeps it as it wants it. */
export interface OtherInstaller {
  readonly id: Manager;
  readonly name: string;
  /** Its labels and annotations. */
  readonly marks: RegExp;
  /** Its field managers. */
  readonly managers: RegExp;
  readonly remedy: string;
}

const THROUGH_GIT =
  'Change the configuration in git, run `cdk8s-knative synth` and commit the output. `diff`, `status` and `doctor` work as ever.';

const adoptFrom = (source: AdoptionSource): string =>
  `To take the install over, describe it with \`cdk8s-knative init --from-cluster\`, review \`cdk8s-knative diff\`, then run \`cdk8s-knative apply --adopt-from ${source}\`.`;

// Not the label managed-by: Helm, which Istio's plain manifest carries too.
const INSTALLERS: readonly OtherInstaller[] = [
  {
    id: 'flux',
    name: 'Flux',
    marks: /^(kustomize|helm)\.toolkit\.fluxcd\.io\/name$/,
    managers: /^(kustomize|helm)-controller$/,
    remedy: THROUGH_GIT,
  },
  {
    id: 'argocd',
    name: 'Argo CD',
    marks: /^argocd\.argoproj\.io\/(tracking-id|instance)$/,
    managers: /^argocd-(application-)?controller$/,
    remedy: THROUGH_GIT,
  },
  {
    id: 'operator',
    name: 'the Knative Operator',
    marks: /^manifestival$/,
    managers: OPERATOR_MANAGER,
    remedy: `${adoptFrom('operator')} Do not delete its KnativeServing: that removes Knative.`,
  },
  {
    id: 'helm',
    name: 'Helm',
    marks: /^meta\.helm\.sh\/release-name$/,
    managers: HELM_MANAGER,
    remedy: `${adoptFrom('helm')} Do not uninstall its release: that removes Knative.`,
  },
];

/** The tool that looks after a live object. Marks that `desired` has too are no sign of one. */
export function installerOf(live: Manifest, desired?: Manifest): OtherInstaller | undefined {
  const marksOf = (object?: Manifest): string[] =>
    Object.keys({ ...object?.metadata.labels, ...object?.metadata.annotations });
  const marks = marksOf(live).filter((mark) => !marksOf(desired).includes(mark));
  if (live.metadata.ownerReferences?.some(isOperatorReference)) marks.push('manifestival');
  if (isLabelledByHelm(live)) marks.push('meta.helm.sh/release-name');
  return INSTALLERS.find(
    (installer) =>
      marks.some((mark) => installer.marks.test(mark)) ||
      managersOf(live).some(({ manager = '' }) => installer.managers.test(manager)),
  );
}

export function isOperatorReference({ kind }: OwnerReference): boolean {
  return Object.hasOwn(OPERATOR_KINDS, kind);
}

export function isAdoptionSource(id: Manager | undefined): id is AdoptionSource {
  return id === 'operator' || id === 'helm';
}

/** Knative's own files never carry this label, so there it does count. */
function isLabelledByHelm({ metadata: { labels } }: Manifest): boolean {
  return labels?.[MANAGED_BY_LABEL] === 'Helm' && labels[NAME_LABEL] === APPLICATION;
}

/** The tool that looks after these workloads, when our inventory does not list them. */
export function installerOfAny(workloads: readonly Manifest[]): OtherInstaller | undefined {
  return workloads.map((workload) => installerOf(workload)).find((installer) => installer !== undefined);
}

/** For a command that works only on an install that our inventory records. */
export function notOurs({ namespace, deployments }: FoundKnative): Refused {
  const installer = installerOfAny(deployments);
  if (!installer && deployments.some(wasAppliedByUs)) {
    return new Refused(
      `cdk8s-knative installed the Knative in ${namespace}, but its inventory is lost`,
      'Run `cdk8s-knative apply` at the installed release, which writes a new one. Then run this command again.',
    );
  }
  return new Refused(
    `the Knative in ${namespace} is managed by ${installer?.name ?? 'kubectl'}, and not by cdk8s-knative`,
    installer?.remedy ??
      'Take it over first: `cdk8s-knative init --from-cluster`, then `cdk8s-knative apply --adopt`.',
  );
}
