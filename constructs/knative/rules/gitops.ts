import type { GitOpsConfig, KnativeConfig } from '../../../config/types.js';
import type { Problem } from '../../../core/problem.js';
import { MAGIC_DOMAIN, type ResolvedSettings } from '../../../core/settings.js';

const ENGINE_NAMES = { flux: 'Flux', argocd: 'Argo CD' } as const;

/** The settings that need our own `apply`, and those that the engine needs or has no use for. */
export function* gitopsProblems(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  if (!config.gitops) return;
  yield* applyOnlyProblems(config, settings, ENGINE_NAMES[config.gitops.engine]);
  yield* sourceProblems(config.gitops);
}

/** The settings that `engine`, which only sends objects, cannot carry out. */
export function* applyOnlyProblems(
  { ingress }: KnativeConfig,
  settings: ResolvedSettings,
  engine: string,
): Iterable<Problem> {
  if (settings.istio?.install === 'istioctl') {
    yield {
      path: ['ingress', 'istio', 'install'],
      message: `${engine} cannot run istioctl, ${ingress?.istio?.install ? 'which this asks for' : "Istio's default way in"}`,
      remedy:
        'write "install: manifest" to have it apply Istio too, or "install: existing" if Istio comes another way',
    };
  }
  if (settings.domain === MAGIC_DOMAIN) {
    yield {
      path: ['domain'],
      message: `${engine} cannot compute ${MAGIC_DOMAIN} from the load balancer's address`,
      remedy: `set ingress.service.externalIPs or loadBalancerIP, or write the whole domain, such as 192.0.2.10.${MAGIC_DOMAIN}`,
    };
  }
  const isForeign = (settings.istio ?? settings.contour)?.install === 'existing';
  // An engine applies everything as one field manager, so a few fields would replace the whole Service.
  if (isForeign && Object.keys(ingress?.service ?? {}).length > 0) {
    yield {
      path: ['ingress', 'service'],
      message: `${engine} would take the existing gateway's Service from whatever installed it`,
      remedy: 'move these settings to where that gateway is installed, or write "install: manifest"',
    };
  }
}

function* sourceProblems(gitops: GitOpsConfig): Iterable<Problem> {
  const { engine, repository } = gitops;
  if (engine === 'argocd' && !repository) {
    yield {
      path: ['gitops', 'repository'],
      message: "Argo CD needs the repository's URL",
      remedy: 'add it, such as "repository: https://git.example.com/fleet.git"',
    };
  }
  if (/^(https?:\/\/[^/]*|\w+:\/\/[^/]*:[^/]*)@/i.test(repository ?? '')) {
    yield {
      path: ['gitops', 'repository'],
      message: 'the URL holds a credential, and none is ever written to the output',
      remedy: `leave the user and password out, and give them to ${ENGINE_NAMES[engine]} in a Secret`,
    };
  }
  for (const key of ['revision', 'project'] as const) {
    if (engine === 'argocd' || gitops[key] === undefined) continue;
    yield {
      path: ['gitops', key],
      message:
        key === 'project' ? 'only Argo CD has projects' : 'under Flux the GitRepository chooses the branch',
      remedy: 'remove this key',
    };
  }
}
