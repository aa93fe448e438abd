import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DOCKER_HUB, parseRegistryPrefix } from '../../../core/image.js';
import { isRecord } from '../../../core/manifest.js';
import { parseJson } from '../../../core/text.js';
import { ProgramMissing, runProgram } from '../../../io/program.js';

type Fields = Record<string, unknown>;

/** Docker's own name for Docker Hub, which its credential helpers are asked for. */
const DOCKER_HUB_SERVER = 'https://index.docker.io/v1/';
const HELPER_TIMEOUT_MS = 60_000;

/** Every secret that Docker and Podman store in their files. */
export function storedSecrets(): string[] {
  return loginFiles()
    .flatMap(({ auths }) => (isRecord(auths) ? Object.values(auths).filter(isRecord) : []))
    .flatMap(({ auth, password, identitytoken, registrytoken }) => {
      const login = typeof auth === 'string' ? Buffer.from(auth, 'base64').toString() : '';
      return [auth, login.slice(login.indexOf(':') + 1), password, identitytoken, registrytoken];
    })
    .filter((secret): secret is string => typeof secret === 'string' && secret !== '');
}

/** The user's login to a registry, as crane and skopeo find it: `user:password` in base64. */
export async function loginTo(registry: string, signal?: AbortSignal): Promise<string | undefined> {
  const entryIn = (section: unknown): unknown =>
    Object.entries(isRecord(section) ? section : {}).find(
      ([key]) => parseRegistryPrefix(key)?.replace(/\/v[12]$/, '') === registry,
    )?.[1];
  for (const { auths, credHelpers, credsStore } of loginFiles()) {
    const helper = entryIn(credHelpers) ?? credsStore;
    const stored = entryIn(auths);
    const login =
      (typeof helper === 'string' ? await askHelper(helper, registry, signal) : undefined) ??
      (isRecord(stored) ? stored.auth : undefined);
    if (typeof login === 'string' && login) return login;
  }
  return undefined;
}

async function askHelper(name: string, registry: string, signal?: AbortSignal): Promise<string | undefined> {
  const input = registry === DOCKER_HUB ? DOCKER_HUB_SERVER : registry;
  try {
    const options = { input, signal, timeoutMs: HELPER_TIMEOUT_MS };
    const answer = parseJson((await runProgram(`docker-credential-${name}`, ['get'], options)).stdout);
    if (!isRecord(answer) || typeof answer.Username !== 'string' || typeof answer.Secret !== 'string')
      return undefined;
    return Buffer.from(`${answer.Username}:${answer.Secret}`).toString('base64');
  } catch (error) {
    if (error instanceof ProgramMissing) return undefined;
    throw error;
  }
}

function loginFiles(): Fields[] {
  const { DOCKER_CONFIG, REGISTRY_AUTH_FILE, XDG_RUNTIME_DIR, XDG_CONFIG_HOME } = process.env;
  return [
    join(DOCKER_CONFIG || join(homedir(), '.docker'), 'config.json'),
    REGISTRY_AUTH_FILE,
    XDG_RUNTIME_DIR && join(XDG_RUNTIME_DIR, 'containers/auth.json'),
    join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'containers/auth.json'),
  ].flatMap((file) => (file ? readIfValid(file) : []));
}

function readIfValid(file: string): Fields[] {
  try {
    return [JSON.parse(readFileSync(file, 'utf8')) as unknown].filter(isRecord);
  } catch {
    return [];
  }
}
