import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { redact } from '../../../core/disclosure/redact.js';
import { CannotRun, orError, Refused } from '../../../core/errors.js';
import type { Manifest } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { parseManifests, toYaml } from '../../../core/yaml.js';
import { withTemporaryFolder } from '../../../io/atomic.js';
import { cachePath } from '../../../io/cache.js';
import { ProgramMissing, runProgram } from '../../../io/program.js';
import type { Cluster } from '../../kube/cluster.js';

/** Extra time for the work of `istioctl install` beyond its waits. */
const WRITES_MS = 60_000;

export class IstioctlFailed extends Refused {
  /** `isNotReady` tells that it ran out of time, by its own clock or by ours. */
  constructor(
    message: string,
    readonly isNotReady: boolean,
  ) {
    super(message, 'Mend what istioctl names, then run the same command again.');
  }
}

export interface IstioctlBinary {
  readonly path: string;
  /** Undefined when the binary does not tell. */
  readonly version: string | undefined;
}

/** The istioctl that `tools` downloaded for `version`, or else the one on PATH, whatever its version. */
export async function findIstioctl(
  version: string,
  signal?: AbortSignal,
): Promise<IstioctlBinary | undefined> {
  const program = process.platform === 'win32' ? 'istioctl.exe' : 'istioctl';
  const cached = cachePath('tools', 'istioctl', version, program);
  const path = existsSync(cached) ? cached : 'istioctl';
  const asking = runProgram(path, ['version', '--remote=false'], { signal, timeoutMs: 30_000 });
  const answer = await orError(ProgramMissing, asking);
  return answer instanceof ProgramMissing
    ? undefined
    : { path, version: /\d+\.\d+\.\d+/.exec(answer.stdout)?.[0] };
}

/** An istioctl installs its own version of Istio, so only an exact match will do. */
export async function requireIstioctl(cluster: Cluster, version: string): Promise<Istioctl> {
  const binary = await findIstioctl(version, cluster.options.signal);
  const download = `Run \`cdk8s-knative tools istioctl\`, or put istioctl ${version} on PATH.`;
  if (!binary) {
    throw new CannotRun(
      `istioctl was not found, and Istio ${version} is installed with it`,
      `${download} To do without it, set ingress.istio.install to manifest or existing.`,
    );
  }
  if (binary.version !== version) {
    throw new Refused(
      `${binary.path} is version ${binary.version ?? 'unknown'}, and the configuration needs Istio ${version}`,
      `${download} Or set ingress.istio.version to the version that you have.`,
    );
  }
  return new Istioctl(binary.path, cluster);
}

/** Runs one istioctl against the cluster of a connection, with a login of its own. */
export class Istioctl {
  constructor(
    readonly path: string,
    private readonly cluster: Cluster,
  ) {}

  /** The objects that `install` would apply. It does not contact the cluster. */
  async generate(operator: Manifest): Promise<Manifest[]> {
    const yaml = await withFile(operator, (file) =>
      this.run(['manifest', 'generate', '-f', file], undefined, operator),
    );
    return parseManifests(yaml, 'the output of istioctl manifest generate');
  }

  async install(operator: Manifest, timeoutMs: number): Promise<void> {
    // It waits that long for istiod and then again for the gateway, and only then says what was not ready.
    const flags = ['-y', `--readiness-timeout=${Math.max(1, Math.floor(timeoutMs / 2000))}s`];
    await withFile(operator, (file) =>
      this.run(['install', '-f', file, ...flags, ...this.cluster.flags], timeoutMs + WRITES_MS, operator),
    );
  }

  /** Runs istioctl, and returns what it printed. Add `cluster.flags` where it needs the cluster. */
  async run(args: readonly string[], timeoutMs = 120_000, input?: Manifest): Promise<string> {
    const { signal } = this.cluster.options;
    this.cluster.debug(['istioctl', ...args].join(' '));
    const { ok, stdout, stderr, timedOut } = await runProgram(this.path, args, { signal, timeoutMs });
    if (ok) return stdout;
    const lastLines = redact(stripVTControlCharacters(stderr || stdout), input && [input])
      .split('\n')
      .filter(isOutcome)
      .slice(-12)
      .join('\n');
    throw new IstioctlFailed(
      `istioctl ${args[0] ?? ''} ${timedOut ? 'did not finish in time' : 'failed'}:\n${lastLines}`,
      timedOut || /failed to wait for resource|resources not ready/.test(stderr + stdout),
    );
  }
}

/** False for istioctl's logo, and for its reports of progress. */
function isOutcome(line: string): boolean {
  return /\p{L}/u.test(line) && !/^- (Processing resources|Pruning removed)/.test(line);
}

function withFile<Result>(operator: Manifest, work: (file: string) => Promise<Result>): Promise<Result> {
  return withTemporaryFolder(join(tmpdir(), `${MANAGER}-`), async (folder) => {
    const file = join(folder, 'istio-operator.yaml');
    await writeFile(file, toYaml(operator));
    return work(file);
  });
}
