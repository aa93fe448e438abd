import type { Requirements } from '../../base/edit/resources.js';

export const CONTAINER_DEFAULTS: Requirements = {
  requests: { cpu: '100m', memory: '128Mi' },
  limits: { cpu: '1', memory: '256Mi' },
};

// Without values of its own, queue-proxy would take the containers' defaults, and a pod twice the quota.
export const QUEUE_PROXY_DEFAULTS: Requirements = {
  requests: { cpu: '25m', memory: '50Mi' },
  limits: { cpu: '250m', memory: '128Mi' },
};
