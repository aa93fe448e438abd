import { when, type Release } from '../../base/model/release.js';
import { ADMIN_PORT, ADMIN_SOCKET, CONTROLLER, drains, GATEWAY, STATS_PORT, XDS_PORT } from './wiring.js';

const XDS_CLUSTER = 'xds_cluster';
const ADMIN_CLUSTER = 'service_stats';
const READ_ONLY_PAGES = ['certs', 'stats(/prometheus)?', 'server_info', 'clusters', 'listeners', 'ready'];

/** Envoy's first configuration: where its controller is, and a listener for part of its admin interface. */
export function envoyBootstrap(release: Release, controllerNamespace: string): object {
  const admin = drains(release) ? socket('127.0.0.1', ADMIN_PORT) : { pipe: { path: ADMIN_SOCKET } };
  const fromController = { resource_api_version: 'V3', ads: {} };
  return {
    node: { cluster: 'kourier-knative', id: GATEWAY },
    dynamic_resources: {
      ads_config: {
        transport_api_version: 'V3',
        api_type: 'GRPC',
        rate_limit_settings: {},
        grpc_services: [{ envoy_grpc: { cluster_name: XDS_CLUSTER } }],
      },
      cds_config: fromController,
      lds_config: fromController,
    },
    static_resources: {
      listeners: [statsListener(release)],
      clusters: [
        { ...cluster(ADMIN_CLUSTER, admin), type: 'static', connect_timeout: '0.250s' },
        controllerCluster(controllerNamespace),
      ],
    },
    admin: {
      address: admin,
      access_log: [extension('envoy.access_loggers.stdout', 'access_loggers.stream.v3.StdoutAccessLog')],
    },
    ...(release.before('1.13') && { layered_runtime: { layers: [keepRequestTimeouts()] } }),
  };
}

function statsListener(release: Release): object {
  const address = release.since('1.23')
    ? socket('::', STATS_PORT, { ipv4_compat: true })
    : socket('0.0.0.0', STATS_PORT);
  const routes = [
    adminRoute(release, 'GET', `/(${READ_ONLY_PAGES.join('|')})?`),
    ...when(drains(release), adminRoute(release, 'POST', '/drain_listeners')),
  ];
  const manager = 'filters.network.http_connection_manager';
  const filter = extension(`envoy.${manager}`, `${manager}.v3.HttpConnectionManager`, {
    stat_prefix: 'stats_server',
    http_filters: [extension('envoy.filters.http.router', 'filters.http.router.v3.Router')],
    route_config: { virtual_hosts: [{ name: 'admin_interface', domains: ['*'], routes }] },
  });
  return { name: 'stats_listener', address, filter_chains: [{ filters: [filter] }] };
}

function adminRoute(release: Release, method: string, regex: string): object {
  const name = ':method';
  const match = release.since('1.12')
    ? { safe_regex: { regex }, headers: [{ name, string_match: { exact: method } }] }
    : { safe_regex: { google_re2: {}, regex }, headers: [{ name, exact_match: method }] };
  return { match, route: { cluster: ADMIN_CLUSTER } };
}

function controllerCluster(namespace: string): object {
  const options = 'upstreams.http.v3.HttpProtocolOptions';
  const http2 = { connection_keepalive: { interval: '30s', timeout: '5s' } };
  return {
    ...cluster(XDS_CLUSTER, socket(`${CONTROLLER}.${namespace}`, XDS_PORT)),
    type: 'STRICT_DNS',
    connect_timeout: '1s',
    typed_extension_protocol_options: {
      [`envoy.extensions.${options}`]: typed(options, {
        explicit_http_config: { http2_protocol_options: http2 },
      }),
    },
  };
}

function keepRequestTimeouts(): object {
  const feature = 'envoy.reloadable_features.override_request_timeout_by_gateway_timeout';
  return { name: 'static-layer', static_layer: { [feature]: false } };
}

function cluster(name: string, address: object): object {
  return {
    name,
    load_assignment: { cluster_name: name, endpoints: { lb_endpoints: { endpoint: { address } } } },
  };
}

function socket(address: string, port: number, options: object = {}): object {
  return { socket_address: { address, port_value: port, ...options } };
}

function extension(name: string, type: string, settings: object = {}): object {
  return { name, typed_config: typed(type, settings) };
}

function typed(type: string, settings: object): object {
  return { '@type': `type.googleapis.com/envoy.extensions.${type}`, ...settings };
}
