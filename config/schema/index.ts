import * as z from 'zod';
import { DEFAULT_CLUSTER_DOMAIN, DEFAULT_NAMESPACE } from '../../core/settings.js';
import { eventing } from './eventing.js';
import { ingress } from './ingress.js';
import { monitoring } from './monitoring.js';
import { networkPolicies } from './network-policies.js';
import { edge, gitops, guardrails, patch } from './operations.js';
import { registry } from './registry.js';
import { tls } from './tls.js';
import {
  anyMap,
  configMaps,
  dnsLabel,
  domainName,
  key,
  labels,
  required,
  section,
  switchOr,
  text,
  version,
  wholeNumber,
} from './values.js';
import { workload } from './workloads.js';

export const CONFIG_FORMAT_VERSION = 1;

const kubernetesVersion = text(
  /^v?1\.\d+(\.\d+)?([-+][-+\w.]*)?$/,
  'write a Kubernetes version, such as 1.34',
);

/** Everything that describes an install. */
export const knativeConfig = section('KnativeConfig', {
  version: required(
    version,
    "Knative Serving's release. A minor such as `1.22` means its newest known patch. A release that we do not know is written in full, and comes from its files.",
  ),
  releaseFiles: key(
    section('ReleaseFilesConfig', {
      source: key(
        z.string().min(1, 'write a path or a URL'),
        "A path or URL. `{component}` stands for `serving`, `net-kourier`, `eventing` and so on, `{version}` for its release, and `{file}` for each file's published name.",
        'the official URLs',
      ),
    }),
    "Where the files of a release that we do not know come from, and Eventing's.",
  ),
  namespace: key(dnsLabel, "Knative's namespace.", DEFAULT_NAMESPACE),
  clusterDomain: key(
    domainName,
    "The cluster's DNS domain, for Knative and for Istio.",
    DEFAULT_CLUSTER_DOMAIN,
  ),
  platform: key(z.enum(['kubernetes', 'openshift']), 'The kind of cluster.', 'kubernetes'),
  kubernetes: key(
    section('KubernetesConfig', {
      version: key(
        kubernetesVersion,
        "The cluster's version, which decides the flags that `tuning` emits, and whether Eventing's pods can pause before they end.",
        "the release's minimum",
      ),
      clusterDomainVariable: key(
        z.boolean(),
        "Whether Knative's pods get a `clusterDomain` other than the default as `CLUSTER_DOMAIN`. Without it they read the domain from their `resolv.conf`.",
        'true',
      ),
      minVersion: key(
        kubernetesVersion,
        'Lets Knative start on this older Kubernetes, through `KUBERNETES_MIN_VERSION`. Knative does not support that.',
        "the release's minimum",
      ),
    }),
    'Facts about the cluster.',
  ),
  registry: key(registry, 'Where images come from.', 'the official registries'),
  ingress: key(ingress, 'The networking layer.', 'Istio through istioctl'),
  domain: key(
    domainName,
    "The domain of Knative Services. `sslip.io` is computed from the gateway's address.",
    'none: Services are reachable only inside the cluster',
  ),
  domains: key(
    z.record(
      domainName,
      section('DomainConfig', {
        selector: required(labels, 'The labels of the Services that get this domain.'),
      }),
    ),
    'More domains, each for the Services with certain labels.',
  ),
  tls: key(tls, 'Certificates for the domains, and inside the cluster.', 'none: plain HTTP'),
  extensions: key(
    section('ExtensionsConfig', { hpa: key(z.boolean(), 'Adds the HPA autoscaler class.', 'false') }),
    "Serving's optional parts.",
  ),
  eventing: key(switchOr(eventing), 'Knative Eventing, from its release files.', 'false'),
  highAvailability: key(
    section('HighAvailabilityConfig', {
      replicas: required(wholeNumber(1), 'The fewest pods of each workload.'),
    }),
    'Several pods of each workload, spread over nodes and zones, with budgets that allow a drain.',
  ),
  leaderElection: key(
    section('LeaderElectionConfig', {
      buckets: key(
        wholeNumber(1, 10),
        "Into how many parts each controller's work is split among its replicas.",
        '1',
      ),
    }),
    'How replicas share their work. A change restarts the controllers.',
  ),
  workloads: key(
    z.record(z.string(), workload),
    'Settings by the name of a Deployment, a DaemonSet or a Job. `"*"` reaches every pod that we start.',
  ),
  config: key(
    configMaps,
    "Keys of Knative's ConfigMaps, named with or without `config-`, checked against the release.",
  ),
  uncheckedConfig: key(configMaps, 'Like `config`, for keys that we do not know. Nothing is checked.'),
  guardrails: key(guardrails, "Default resources and a quota for your users' namespaces."),
  podSecurity: key(
    z.enum(['restricted']),
    'Labels our namespaces with this Pod Security level, and makes our pods fit it.',
    'no label',
  ),
  networkPolicies: key(networkPolicies, 'The policies that let Knative work under default-deny.'),
  monitoring: key(monitoring, 'Metrics, alerts, a dashboard and traces.'),
  tuning: key(
    z.array(z.enum(['fast-rollout', 'fast-node-failure'])),
    'Settings for the cluster itself, written to `extras/tuning/`.',
  ),
  edge: key(edge, 'A load balancer in front of the node ports.'),
  manifests: key(
    z.array(z.union([z.string().min(1), anyMap], 'write the path of a file, or a Kubernetes object')),
    'Your own objects: files, or objects written in place. They are mirrored, ordered and pruned with the rest.',
  ),
  patches: key(z.array(patch), 'Changes to any object, applied last.'),
  gitops: key(gitops, 'Output for Flux or Argo CD.'),
});

/** The keys that only a file has. */
export const fileKeys = {
  $schema: key(z.string(), 'The JSON Schema, for editors of a JSON file.'),
  formatVersion: key(
    z
      .number()
      .refine(
        (value) => value === CONFIG_FORMAT_VERSION,
        `this cdk8s-knative reads format ${CONFIG_FORMAT_VERSION}; a later format needs a newer one`,
      ),
    'The version of this file format.',
    String(CONFIG_FORMAT_VERSION),
  ),
  extends: key(
    z.array(z.string()),
    'Files to start from, in order. Maps merge, lists replace, and null removes.',
  ),
};

export const configFile = z.strictObject({ ...fileKeys, ...knativeConfig.shape });
