import { CannotRun } from '../../../core/errors.js';
import { storedSecrets } from './logins.js';

export type FailureKind =
  'certificate' | 'plain-http' | 'unreachable' | 'denied' | 'missing' | 'no-space' | 'rate-limit' | 'other';

export class CopyFailed extends CannotRun {
  constructor(
    readonly kind: FailureKind,
    /** The registry at fault, as far as the program tells. */
    readonly registry: string,
    message: string,
    remedy: string,
  ) {
    super(message, remedy);
  }
}

interface Cause {
  readonly kind: FailureKind;
  readonly sign: RegExp;
  readonly summary: string;
  readonly remedy: string;
}

// In order: after a refused certificate, crane tries plain HTTP on a private address and reports both.
const CAUSES: readonly Cause[] = [
  {
    kind: 'certificate',
    sign: /x509:|failed to verify certificate/,
    summary: 'the certificate of REGISTRY is not trusted',
    remedy:
      "Name its CA in registry.caBundle, and check that the certificate is for this name and in date. On macOS and Windows crane reads only the system's store; use --tool skopeo there.",
  },
  {
    kind: 'plain-http',
    sign: /gave HTTP response to HTTPS client|does not look like a TLS handshake/,
    summary: 'REGISTRY speaks plain HTTP',
    remedy: 'Give it a certificate, or accept the risk with --insecure-registry REGISTRY.',
  },
  {
    kind: 'no-space',
    sign: /no space left on device|disk quota exceeded/,
    summary: 'the disk is full',
    remedy: 'Free some space, or set CDK8S_KNATIVE_CACHE to a folder on a larger disk.',
  },
  {
    kind: 'unreachable',
    sign: /dial tcp|proxyconnect|no such host|i\/o timeout|handshake timeout|^no answer/,
    summary: 'REGISTRY cannot be reached',
    remedy: 'Check its name, the network, and HTTPS_PROXY and NO_PROXY.',
  },
  {
    kind: 'rate-limit',
    sign: /toomanyrequests|too many requests|rate limit/i,
    summary: 'REGISTRY limits how many requests it takes, and that limit is reached',
    remedy:
      'Wait, and run the same command again: it skips the images that are done. Logging in or a lower --parallel may help.',
  },
  {
    kind: 'denied',
    sign: /unauthorized|\bdenied:|authentication required|invalid username\/password|forbidden|is denied/i,
    summary: 'REGISTRY denied access: the user or password is wrong or missing, or lacks the right',
    remedy: 'Log in with `docker login REGISTRY`, `crane auth login` or `skopeo login`.',
  },
  {
    kind: 'missing',
    sign: /manifest[ _]unknown|name[ _]unknown|not[ _]found/i,
    summary: 'REGISTRY has no such image or repository',
    remedy: 'Check the name. Some registries take a push only after you create the repository or project.',
  },
  {
    kind: 'other',
    sign: /name[ _]invalid|invalid repository name|400 bad request/i,
    summary: 'REGISTRY refuses the request',
    remedy: 'If the registry refuses deep paths, set registry.flatten: true.',
  },
];

const OTHER: Omit<Cause, 'sign'> = {
  kind: 'other',
  summary: 'the copy failed',
  remedy: "See the registry's own log, then run the same command again.",
};

/** Explains a failed run. `registries` are those that it talked to, the source first. */
export function explainFailure(program: string, stderr: string, registries: readonly string[]): CopyFailed {
  const said = lastError(stderr);
  const { kind, summary, remedy } = CAUSES.find(({ sign }) => sign.test(said)) ?? OTHER;
  const blamed = registries.filter((registry) =>
    new RegExp(`${escaped(registry)}(?![\\w.-]|:\\d)`).test(said),
  );
  const registry = [...new Set(blamed.length > 0 ? blamed : registries)].join(' or ');
  const message = `${summary.replace('REGISTRY', registry)} (${program}: ${hideCredentials(said).slice(0, 600)})`;
  return new CopyFailed(kind, registry, message, remedy.replace('REGISTRY', registry));
}

/** The error that ends a log, on one line. */
function lastError(stderr: string): string {
  const error =
    /^(?:Error: |.*level=fatal msg=)([^]*)/m.exec(stderr)?.[1] ?? stderr.trim().split('\n').at(-1);
  return (error ?? '')
    .replaceAll('\\"', '"')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

function escaped(text: string): string {
  return text.replace(/[.[\]]/g, '\\$&');
}

/** Hides the credentials that Docker and Podman store, in case a registry or a program repeats one. */
function hideCredentials(text: string): string {
  return storedSecrets()
    .sort((a, b) => b.length - a.length)
    .reduce((hidden, secret) => hidden.replaceAll(secret, '***'), text)
    .replace(/\b(Basic|Bearer) [\w.~+/-]{12,}=*/g, '$1 ***')
    .replace(/\/\/[^/\s]*@/g, '//');
}

/** Many registries answer "denied" for a repository that does not exist yet. */
export const MAY_BE_ABSENT: readonly FailureKind[] = ['missing', 'denied', 'other'];
