import { having, key, or, SWITCH } from './define.js';
import type { ConfigKey, KeyFacts } from './types.js';

export const FLAG = or(SWITCH, 'allowed');

const podFlags = (facts: KeyFacts, ...fields: string[]): ConfigKey[] =>
  fields.map((field) => key(`kubernetes.podspec-${field}`, FLAG, facts));

export const FEATURES = [
  key('multi-container', FLAG),
  key('tag-header-based-routing', FLAG),
  key('secure-pod-defaults', FLAG, { removed: '1.20' }),
  key('secure-pod-defaults', or(SWITCH, 'AllowRootBounded'), { since: '1.20' }),
  ...having({ rollsUserPods: true }, [
    key('autodetect-http2', FLAG),
    key('multi-container-probing', FLAG, { since: '1.14' }),
    key('queueproxy.mount-podinfo', FLAG),
    key('queueproxy.resource-defaults', FLAG),
  ]),
  key('kubernetes.containerspec-addcapabilities', FLAG),
  ...podFlags({}, 'affinity', 'nodeselector', 'tolerations', 'topologyspreadconstraints'),
  ...podFlags({}, 'priorityclassname', 'runtimeclassname', 'schedulername'),
  ...podFlags({}, 'dnsconfig', 'dnspolicy', 'hostaliases'),
  ...podFlags({}, 'fieldref', 'init-containers', 'securitycontext'),
  ...podFlags({}, 'persistent-volume-claim', 'persistent-volume-write', 'volumes-emptydir'),
  ...podFlags({ removed: '1.20' }, 'dryrun'),
  ...podFlags({ since: '1.12' }, 'shareprocessnamespace'),
  ...podFlags({ since: '1.16' }, 'hostipc', 'hostnetwork', 'hostpid'),
  ...podFlags({ since: '1.17' }, 'volumes-hostpath'),
  ...podFlags({ since: '1.18' }, 'volumes-csi', 'volumes-mount-propagation'),
  ...podFlags({ since: '1.19' }, 'volumes-image'),
  ...podFlags({ since: '1.23' }, 'volumes-ephemeral'),
];
