import * as z from 'zod';
import {
  anyMap,
  dnsLabel,
  hostOrAddress,
  key,
  required,
  resources,
  section,
  text,
  wholeNumber,
} from './values.js';

export const guardrails = section('GuardrailsConfig', {
  namespaces: required(
    z.array(dnsLabel),
    'The namespaces to guard. They are created if missing, and never deleted.',
  ),
  defaults: key(
    resources,
    'For containers that state no resources.',
    'requests 100m and 128Mi, limits 1 CPU and 256Mi',
  ),
  queueProxy: key(
    resources,
    "queue-proxy's own resources, in every namespace.",
    'requests 25m and 50Mi, limits 250m and 128Mi',
  ),
  quota: key(resources, 'The total for all those namespaces.'),
  shares: key(
    z.record(dnsLabel, wholeNumber(1, 1_000_000)),
    "Each namespace's weight in the split of the quota. Not on OpenShift, where the quota is one pool.",
    '1 each',
  ),
});

export const edge = section('EdgeConfig', {
  address: required(hostOrAddress, "The load balancer's own address, which the wildcard record points to."),
  nodes: required(
    z.array(hostOrAddress).min(1, 'list at least one node'),
    'The nodes that it sends traffic to.',
  ),
  bind: key(hostOrAddress, 'The address that HAProxy listens on.', 'every address'),
  ports: key(
    section('EdgePorts', {
      http: key(wholeNumber(1, 65535), 'The port for HTTP.', '80'),
      https: key(wholeNumber(1, 65535), 'The port for HTTPS.', '443'),
    }),
    'The ports that HAProxy listens on.',
    '80 and 443',
  ),
});

const pointer = text(/^\//, 'write a JSON pointer, such as /spec/minReadySeconds');

const operation = section('JsonPatchOperation', {
  op: required(z.enum(['add', 'remove', 'replace', 'move', 'copy', 'test']), 'The operation.'),
  path: required(pointer, 'The field, as a JSON pointer.'),
  from: key(pointer, 'The source of `move` and `copy`.'),
  value: key(z.unknown(), 'The value of `add`, `replace` and `test`.'),
});

export const patch = section('PatchConfig', {
  target: required(
    section('PatchTarget', {
      kind: required(z.string(), 'The kind.'),
      name: key(z.string(), 'The name.', 'every name'),
      namespace: key(z.string(), 'The namespace.', 'every namespace'),
      apiVersion: key(z.string(), 'The API version.', 'every version'),
    }),
    'The objects to patch. Matching nothing is an error.',
  ),
  jsonPatch: key(z.array(operation), 'A JSON Patch (RFC 6902).'),
  merge: key(
    anyMap,
    "Maps merge and null removes. Lists merge by Kubernetes' own keys, or else by name; other lists replace.",
  ),
  delete: key(z.boolean(), 'Leaves the objects out of the install.', 'false'),
});

export const gitops = section('GitOpsConfig', {
  engine: required(z.enum(['flux', 'argocd']), 'What applies the output.'),
  repository: key(
    text(/^\S+$/, "write the repository's URL or name"),
    "For Argo CD, which needs it, the git repository's URL. For Flux, the name of a GitRepository.",
    'with Flux, the source `flux-system`',
  ),
  path: key(
    text(
      (value) => /^[\w./@+-]+$/.test(value) && !value.split('/').includes('..'),
      'write a path inside the repository, such as clusters/prod',
    ),
    'Where the synthesized folder is in the repository.',
    'dist',
  ),
  revision: key(text(/^\S+$/, 'write a branch name'), 'The branch that Argo CD follows.', 'main'),
  name: key(dnsLabel, 'The name, or prefix, of the generated objects.', 'knative'),
  namespace: key(dnsLabel, "The engine's namespace.", '`flux-system` or `argocd`'),
  project: key(dnsLabel, 'The Argo CD project.', 'default'),
});
