// Plain JavaScript with no dependency, so that .ci/run can install the programs while npm installs its packages.
import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import process from 'node:process';

const FOLDER_VARIABLE = 'CDK8S_KNATIVE_TEST_PROGRAMS';
const KUBERNETES_PROGRAMS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubectl'];
const PACKAGES = {
  etcd: 'etcd',
  kustomize: 'kustomize',
  crane: 'crane',
  helm: 'kubernetes-helm=4',
  'helm-3': 'kubernetes-helm=3',
  cosign: 'cosign=3',
};

export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'cdk8s-knative-test');
export const OLDEST_KUBERNETES = '1.25.3';
export const NEWEST_KUBERNETES = '1.34.3';

export function condaProgram(name) {
  const program = name.replace(/-\d+$/, '');
  const folder = binFolder(name, [program], [PACKAGES[name]]);
  return { ...folder, path: join(folder.path, program) };
}

export function kubernetesPrograms(version = NEWEST_KUBERNETES) {
  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`];
  return binFolder(`kubernetes-${version}`, KUBERNETES_PROGRAMS, packages);
}

export function installAll() {
  for (const version of [NEWEST_KUBERNETES, OLDEST_KUBERNETES]) kubernetesPrograms(version);
  for (const name of Object.keys(PACKAGES)) condaProgram(name);
}

function binFolder(name, programs, packages) {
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
function install(name, packages) {
  mkdirSync(CACHE, { recursive: true });
  const prefix = join(CACHE, `.${name}-${process.pid}`);
  const args = ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages];
  const { error, status, stderr } = spawnSync('micromamba', args, { encoding: 'utf8', env: process.env });
  if (error?.code === 'ENOENT') return 'micromamba is not on PATH';
  let failure = `micromamba could not install it: ${error?.message ?? stderr.trim()}`;
  if (status === 0) {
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

export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
