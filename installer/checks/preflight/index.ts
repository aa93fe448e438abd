import { connection, kubectlVersion } from '../connection.js';
import { podRanges } from '../shared/pod-network.js';
import { capacity, nodeSize } from './capacity.js';
import { internalCa, tlsSecret, wildcardIssuer } from './certificates.js';
import { clusterDomain, kubernetesVersion, openShift } from './cluster.js';
import type { PreflightCheck } from './context.js';
import { certManager, clusterIssuer, contour, gatewayApi } from './dependencies.js';
import { guardrailQuota, guardrailWorkloads } from './guardrails.js';
import { istioctl, istioDomain, istioGateway, istioOwner, istioVersion } from './istio.js';
import { istioInjection } from './istio-injection.js';
import { jobPlacement } from './jobs.js';
import { otherInstall, staleLeases, staleWorkloads, storedVersions, webhookOrphans } from './leftovers.js';
import { ownManifests } from './manifests.js';
import { externalIPs, externalIPsAllowed, ipv6, loadBalancerClass, nodePorts } from './network.js';
import { networkIsolation, networkPolicies } from './network-policies.js';
import { podSecurity } from './pod-security.js';
import { prometheusOperator } from './prometheus.js';
import { pullSecrets } from './pull-secrets.js';
import { rights } from './rights.js';

export const PREFLIGHT_CHECKS: readonly PreflightCheck[] = [
  kubectlVersion,
  connection,
  istioctl,
  rights,
  kubernetesVersion,
  openShift,
  nodeSize,
  capacity,
  jobPlacement,
  clusterDomain,
  podRanges,
  externalIPs,
  externalIPsAllowed,
  nodePorts,
  loadBalancerClass,
  ipv6,
  networkPolicies,
  networkIsolation,
  otherInstall,
  webhookOrphans,
  staleLeases,
  staleWorkloads,
  storedVersions,
  istioOwner,
  istioVersion,
  istioGateway,
  istioDomain,
  istioInjection,
  contour,
  gatewayApi,
  certManager,
  clusterIssuer,
  wildcardIssuer,
  internalCa,
  tlsSecret,
  ownManifests,
  prometheusOperator,
  podSecurity,
  pullSecrets,
  guardrailWorkloads,
  guardrailQuota,
];
