import * as z from 'zod';
import { parseRegistryPrefix } from '../../core/image.js';
import { EVERY_OTHER_REGISTRY } from '../../core/mirror.js';
import { dnsLabel, dnsName, httpUrl, imageReference, key, registryPrefix, section, text } from './values.js';

const mirrored = text(
  (value) => value === EVERY_OTHER_REGISTRY || parseRegistryPrefix(value) !== undefined,
  'write a registry as host[:port][/path], such as gcr.io or docker.io/istio, or "*" for every other one',
);

// Go takes a proxy with no scheme for an HTTP one.
const proxyUrl = text(
  (value) => httpUrl.safeParse(value.includes('://') ? value : `http://${value}`).success,
  'write a URL such as http://proxy.example.com:3128',
).refine(
  (value) => !value.includes('@'),
  'leave the user and password out: no credential is ever written to the output',
);

export const registry = section('RegistryConfig', {
  mirrors: key(
    z.record(mirrored, registryPrefix),
    'Registry or prefix, to its mirror. The longest prefix wins, on a path boundary; `"*"` takes every other registry.',
  ),
  rewrite: key(z.boolean(), 'False keeps the original image names, for mirrors set on the nodes.', 'true'),
  flatten: key(
    z.boolean(),
    'Puts each image one path segment below its mirror, under a unique name.',
    'false',
  ),
  strict: key(z.boolean(), 'Fails when an image is left on a registry that is not a mirror.', 'false'),
  images: key(
    z.record(z.string(), imageReference),
    'Replacement images, by workload, or for `queue-proxy`, `migrate` and `cleanup`. Mirrors apply afterwards.',
  ),
  pullSecrets: key(
    z.array(dnsName),
    'Names of the pull secrets for every ServiceAccount. You create the Secrets.',
  ),
  workloadNamespaces: key(
    z.array(dnsLabel),
    'Where Knative Services will run. queue-proxy is pulled there, so `check` looks for the pull secrets there too.',
    'the namespaces of `guardrails`, `injectNamespaces` and `networkPolicies`',
  ),
  caBundle: key(
    z.string().min(1, 'write the path of a PEM file'),
    "The registry's CA, for the controller's tag resolution and for `mirror`: a PEM file's path, or PEM text. The library takes text only.",
  ),
  skipTagResolving: key(
    z.array(registryPrefix),
    'Registries whose tags the controller does not resolve to digests.',
  ),
  proxy: key(
    section('ProxyConfig', {
      http: key(proxyUrl, "The controller's `HTTP_PROXY`."),
      https: key(proxyUrl, "The controller's `HTTPS_PROXY`."),
      noProxy: key(
        z.array(text(/^[^\s,]+$/, 'write one host, domain or address range for each entry')),
        "Added to the controller's `NO_PROXY`, which always holds the API server and the cluster's own names.",
      ),
    }),
    'The proxy through which the controller reaches registries.',
  ),
});
