import { container } from './container.js';
import { behindFlag, localReference, podList } from './pod-fields.js';
import {
  atomic,
  boolean,
  described,
  int64,
  list,
  mapOf,
  object,
  open,
  string,
  type Fields,
  type Schema,
  type Since,
} from './schema.js';
import { volume } from './volume.js';

/** A pod's spec, cut down to what Knative allows, with Knative's limits on requests. */
export function revisionSpec(since: Since): Schema {
  const fields = {
    containerConcurrency: int64('The most requests that one pod handles at once. 0 means no limit.'),
    timeoutSeconds: int64('How long a request may take. The default is in config-defaults.'),
    responseStartTimeoutSeconds: int64('How long a request may wait for the first byte of its response.'),
    idleTimeoutSeconds: int64('How long a response may pause between two bytes.'),
    containers: described(
      'What each pod runs. Of several, exactly one names a port.',
      list(container(since)),
    ),
    volumes: podList(since, volume(since), 'name'),
    imagePullSecrets: podList(since, localReference(since), 'name'),
    serviceAccountName: string(),
    automountServiceAccountToken: boolean(),
    enableServiceLinks: boolean(),
    ...flaggedFields(since),
  };
  return described("A Revision's pods, and its limits on requests.", object(fields, 'containers'));
}

function flaggedFields(since: Since): Fields {
  const isStrict = since('1.17');
  const scalar = (flag: string, schema: Schema): Schema => behindFlag(flag, isStrict ? schema : open(schema));
  return {
    initContainers: behindFlag('init-containers', list(open())),
    securityContext: behindFlag('securitycontext', open()),
    affinity: behindFlag('affinity', open()),
    nodeSelector: behindFlag('nodeselector', atomic(isStrict ? mapOf(string()) : open())),
    tolerations: behindFlag('tolerations', isStrict ? list(open()) : podList(since, open())),
    topologySpreadConstraints: behindFlag('topologyspreadconstraints', list(open())),
    priorityClassName: scalar('priorityclassname', string()),
    runtimeClassName: scalar('runtimeclassname', string()),
    schedulerName: scalar('schedulername', string()),
    dnsPolicy: behindFlag('dnspolicy', string()),
    dnsConfig: behindFlag('dnsconfig', open()),
    hostAliases: behindFlag('hostaliases', list(open())),
    ...(since('1.12') && { shareProcessNamespace: scalar('shareprocessnamespace', boolean()) }),
    ...(since('1.16') && {
      hostIPC: scalar('hostipc', boolean()),
      hostNetwork: scalar('hostnetwork', boolean()),
      hostPID: scalar('hostpid', boolean()),
    }),
  };
}
