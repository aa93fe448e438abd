import * as z from 'zod';
import { dnsLabel, key, section, wholeNumber } from './values.js';

const ports = z.array(wholeNumber(1, 65535)).min(1, 'list at least one port');

export const networkPolicies = section('NetworkPoliciesConfig', {
  enabled: key(z.boolean(), 'Whether to write them.', 'true, once any key here is set'),
  namespaces: key(
    z.array(dnsLabel),
    "Where Services run. Their pods then accept only Knative's traffic. The namespaces are created if missing, and never deleted.",
  ),
  alreadyIsolated: key(
    z.array(dnsLabel),
    "Namespaces that deny both directions by default: of Services, or of a gateway that you run. Only there do we write Services' egress and that gateway's policy.",
  ),
  apiServerPorts: key(
    ports,
    'The ports that the API server itself listens on, behind the Service `kubernetes`.',
    '443 and 6443',
  ),
  dnsPorts: key(ports, "The ports that the cluster's DNS pods listen on.", '53, 1053, 5353 and 8053'),
  prometheusNamespace: key(
    dnsLabel,
    'Opens the metrics ports to this namespace, and to no other.',
    "open to every address while Knative's metrics are on",
  ),
});
