import { DEFAULT_CLUSTER_DOMAIN, type Provider } from '../core/settings.js';
import { toYaml } from '../core/yaml.js';
import { KOURIER_GATEWAY } from '../releases/providers/kourier.js';
import { CONFIG_FORMAT_VERSION } from './schema/index.js';
import type { KnativeConfig } from './types.js';

export interface Starter {
  readonly config: KnativeConfig;
  /** For a configuration of an existing install: what that has, and the configuration cannot say. */
  readonly unexpressed?: readonly string[];
}

const COMMENTS: Readonly<Partial<Record<keyof KnativeConfig, string>>> = {
  version: "Knative Serving's release. `cdk8s-knative versions` lists them.",
  ingress: 'The networking layer: istio, kourier, contour or gateway-api.',
  domain: 'Services get names under this domain. Without one, they are reachable only inside the cluster.',
  clusterDomain: "The cluster's own DNS domain.",
  workloads: "Settings by workload. Knative's own disruption budgets block a node drain below five replicas.",
  registry: 'Behind a firewall, pull the images from a mirror.',
};

/** Shown as comments, in a new configuration that lacks them. */
const SUGGESTIONS: Partial<KnativeConfig> = {
  domain: 'apps.example.com',
  clusterDomain: DEFAULT_CLUSTER_DOMAIN,
  registry: { mirrors: { '*': 'registry.example.com/knative' } },
};

/** Budgets that let a node drain, in place of those that the release has. */
export function starterWorkloads(provider: Provider): KnativeConfig['workloads'] {
  const names = ['activator', 'webhook', ...(provider === 'kourier' ? [KOURIER_GATEWAY] : [])];
  return Object.fromEntries(names.map((name) => [name, { disruptionBudget: { maxUnavailable: 1 } }]));
}

/** The text of a short, commented configuration that names its JSON Schema. */
export function starterFile({ config, unexpressed }: Starter, schemaPath: string): string {
  const given = Object.entries<unknown>({ ...config }).filter(([, value]) => value !== undefined);
  const suggested = unexpressed
    ? []
    : Object.entries(SUGGESTIONS).filter(([key]) => !given.some(([name]) => name === key));
  const heading = (key: string): string => commented(COMMENTS[key as keyof KnativeConfig] ?? '');
  return [
    `# yaml-language-server: $schema=${schemaPath}\nformatVersion: ${CONFIG_FORMAT_VERSION}\n`,
    ...given.map(([key, value]) => heading(key) + toYaml({ [key]: value })),
    ...suggested.map(([key, value]) => heading(key) + commented(toYaml({ [key]: value }))),
    ...(unexpressed?.length
      ? [
          commented(
            [
              'Found in the install, and not expressed above:',
              ...unexpressed.map((item) => `- ${item}`),
            ].join('\n'),
          ),
        ]
      : []),
  ].join('\n');
}

function commented(text: string): string {
  // A line break or control character would end the comment, and the rest would be read as configuration.
  const lines = text.split(/[\p{Cc}\u2028\u2029]+/u).filter(Boolean);
  return lines.map((line) => `# ${line}\n`).join('');
}
