import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execaSync } from 'execa';

const FOLDER_VARIABLE = 'CDK8S_KNATIVE_TEST_PROGRAMS';
const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'cdk8s-knative-test');
const KUBERNETES_PROGRAMS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubectl'];

export const OLDEST_KUBERNETES = '1.25.3';
export const NEWEST_KUBERNETES = '1.34.3';

/** Where something is. When it is nowhere, `missing` is the reason for `describeUnless`. */
export interface Found {
  readonly path: string;
  readonly missing?: string;
}

/** A program that the system's package manager installs, such as haproxy. */
export function programOnPath(name: string): Found {
  const path = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
    .map((folder) => join(folder, name))
    .find(isExecutable);
  return path ? { path } : { path: name, missing: `${name} is not on PATH` };
}

const CONDA_PACKAGES = {
  etcd: 'etcd',
  kustomize: 'kustomize',
  crane: 'crane',
  helm: 'kubernetes-helm=4',
  'helm-3': 'kubernetes-helm=3',
  cosign: 'cosign=3',
};

/** A program from conda-forge. It is installed on first use. */
export function condaProgram(name: keyof typeof CONDA_PACKAGES): Found {
  const program = name.replace(/-\d+$/, '');
  const folder = binFolder(name, [program], [CONDA_PACKAGES[name]]);
  return { ...folder, path: join(folder.path, program) };
}

/** conda-forge has none, and Debian's package would start a server, so that is only unpacked. */
export function promtool(): Found {
  const onPath = programOnPath('promtool');
  if (!onPath.missing) return onPath;
  const path = join(CACHE, 'promtool/usr/bin/promtool');
  // It has a package of its own since Debian 13.
  for (const name of ['promtool', 'prometheus']) {
    if (isExecutable(path)) break;
    const cwd = mkdtempSync(join(tmpdir(), 'promtool-'));
    mkdirSync(CACHE, { recursive: true });
    execaSync('apt-get', ['download', name], { cwd, reject: false });
    for (const file of readdirSync(cwd)) execaSync('dpkg', ['-x', file, join(CACHE, 'promtool')], { cwd });
    rmSync(cwd, { recursive: true });
  }
  return isExecutable(path)
    ? { path }
    : { path, missing: `${onPath.missing}, and apt could not download it` };
}

/** The folder of a Kubernetes release's control plane and kubectl. They are installed on first use. */
export function kubernetesPrograms(version: string = NEWEST_KUBERNETES): Found {
  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`];
  return binFolder(`kubernetes-${version}`, KUBERNETES_PROGRAMS, packages);
}

/** A reason for `describeUnless`, when `startCluster` cannot run this release here. */
export function noControlPlane(version: string = NEWEST_KUBERNETES): string | undefined {
  return condaProgram('etcd').missing ?? kubernetesPrograms(version).missing;
}

function binFolder(name: string, programs: string[], packages: string[]): Found {
  const given = process.env[FOLDER_VARIABLE];
  const cached = join(CACHE, name, 'bin');
  const candidates = given ? [join(given, name, 'bin'), join(given, name), given, cached] : [cached];
  const path = candidates.find((folder) => programs.every((program) => isExecutable(join(folder, program))));
  if (path) return { path };
  const failure = install(name, packages);
  if (!failure) return { path: cached };
  return {
    path: cached,
    missing: `${name} is not in the folder named by ${FOLDER_VARIABLE}, and ${failure}`,
  };
}

/** Installs under a private name and then links it, so that two workers never see half an install. */
function install(name: string, packages: string[]): string | undefined {
  const micromamba = programOnPath('micromamba');
  if (micromamba.missing) return micromamba.missing;
  mkdirSync(CACHE, { recursive: true });
  const prefix = join(CACHE, `.${name}-${process.pid}`);
  const args = ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages];
  const result = execaSync(micromamba.path, args, { reject: false });
  let failure = `micromamba could not install it: ${result.stderr.trim()}`;
  if (!result.failed) {
    try {
      symlinkSync(prefix, join(CACHE, name));
      return undefined;
    } catch (error) {
      failure = String(error);
    }
  }
  rmSync(prefix, { recursive: true, force: true });
  return existsSync(join(CACHE, name, 'bin')) ? undefined : failure;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
