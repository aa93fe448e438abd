import type { KnativeConfig } from '../../../config/types.js';
import { Refused } from '../../../core/errors.js';
import { keyOf, nameOf } from '../../../core/manifest.js';
import { releaseNamed } from '../../../releases/index.js';
import type { Cluster } from '../../kube/cluster.js';
import { Snapshot } from '../../kube/snapshot.js';
import { findKnative, type FoundKnative } from '../../knative/discover.js';
import { installerOfAny, isAdoptionSource, type AdoptionSource } from '../../knative/installers.js';
import { describeAbsent } from './absent.js';
import { describeBasics, describeEventing } from './basics.js';
import { describeConfigKeys } from './config-keys.js';
import { Draft, type Model } from './draft.js';
import { describeImages } from './images.js';
import { describeRest } from './patches.js';
import { describeWorkloads } from './workloads.js';

export type { Model } from './draft.js';

export interface Description {
  readonly config: KnativeConfig;
  /** What the cluster has, and no key of the configuration says. */
  readonly unexpressed: string[];
  /** The installer that `apply` must take it from. */
  readonly source?: AdoptionSource;
}

/**
 * The configuration of a live install. Each stage compares the cluster with what `model` makes of the
 * configuration so far, so that no default is known here. Writes nothing. `sources` says where the files
 * of Eventing and of an unknown release are, should the cluster have those.
 */
export async function describeCluster(
  cluster: Cluster,
  model: Model,
  sources: { readonly eventing?: string; readonly releaseFiles?: string } = {},
): Promise<Description> {
  const snapshot = new Snapshot(cluster);
  const knative = describable(await findKnative(snapshot));
  const { config, notes } = await describeBasics(snapshot, knative);
  const draft = await Draft.begin(
    model,
    { ...config, releaseFiles: { source: sources.releaseFiles } },
    notes,
  );
  await describeEventing(draft, snapshot, sources.eventing);
  await draft.read(cluster);
  for (const stage of [describeImages, describeConfigKeys, describeWorkloads, describeRest, describeAbsent])
    await stage(draft);

  const modelled = new Set(draft.objects.map(keyOf));
  const strangers = knative.deployments.filter((deployment) => !modelled.has(keyOf(deployment)));
  const installer = installerOfAny(knative.deployments)?.id;
  return {
    source: isAdoptionSource(installer) ? installer : undefined,
    config: draft.config,
    unexpressed: [
      ...draft.notes,
      ...strangers.map(
        (each) => `${nameOf(each)} is no part of this release and provider, and is left as it is`,
      ),
    ],
  };
}

function describable(knative: FoundKnative | undefined): FoundKnative & { version: string } {
  if (!knative) {
    throw new Refused(
      'this cluster has no Knative Serving',
      'Check the context, or run `cdk8s-knative init` without --from-cluster.',
    );
  }
  const { version } = knative;
  if (version && releaseNamed('serving', version)) return { ...knative, version };
  throw new Refused(
    `the cluster runs ${version ? `Knative ${version}, which is not a release that we know` : 'a Knative whose labels name no release'}`,
    'Bring it to a release that `cdk8s-knative versions` lists, or use a newer cdk8s-knative.',
  );
}
