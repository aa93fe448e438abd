/** Where something is. When it is nowhere, `missing` is the reason for `describeUnless`. */
export interface Found {
  readonly path: string;
  readonly missing?: string;
}

export const CACHE: string;
export const OLDEST_KUBERNETES: string;
export const NEWEST_KUBERNETES: string;

/** A program from conda-forge. It is installed on first use. */
export function condaProgram(name: 'etcd' | 'kustomize' | 'crane' | 'helm' | 'helm-3' | 'cosign'): Found;

/** The folder of a Kubernetes release's control plane and kubectl. They are installed on first use. */
export function kubernetesPrograms(version?: string): Found;

/** Installs ahead of first use. What fails here is tried again then, and reported. */
export function installAll(): void;

export function isExecutable(path: string): boolean;
