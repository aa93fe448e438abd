import { KOURIER_GATEWAY, NET_KOURIER } from '../../../releases/providers/kourier.js';
import type { k8s } from '../../base/k8s.js';
import type { Labels } from '../../base/model/part.js';
import type { Release } from '../../base/model/release.js';

export const CONTROLLER = NET_KOURIER.controller;
export const GATEWAY = KOURIER_GATEWAY;

export { STATS_PORT, XDS_PORT } from '../../../releases/providers/kourier.js';

/** Envoy's admin interface: a socket, and in a release that drains, a port on loopback. */
export const ADMIN_SOCKET = '/tmp/envoy.admin';
export const ADMIN_PORT = 9901;

/** Whether a stopping gateway drains its listeners, and does not just fail its health check. */
export function drains(release: Release): boolean {
  return release.since('1.15');
}

export function scrapedAt(port: number, path: string): Labels {
  return { 'prometheus.io/scrape': 'true', 'prometheus.io/port': String(port), 'prometheus.io/path': path };
}

export function overTcp(...ports: k8s.ServicePort[]): k8s.ServicePort[] {
  return ports.map((port) => ({ ...port, protocol: 'TCP' }));
}
