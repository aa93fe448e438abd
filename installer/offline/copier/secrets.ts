import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isRecord } from '../../../core/manifest.js';

/** Hides the credentials that Docker and Podman store, in case a registry or a program repeats one. */
export function hideCredentials(text: string): string {
  return storedSecrets()
    .sort((a, b) => b.length - a.length)
    .reduce((hidden, secret) => hidden.replaceAll(secret, '***'), text)
    .replace(/\b(Basic|Bearer) [\w.~+/-]{12,}=*/g, '$1 ***')
    .replace(/\/\/[^/\s]*@/g, '//');
}

function storedSecrets(): string[] {
  const { DOCKER_CONFIG, REGISTRY_AUTH_FILE, XDG_RUNTIME_DIR, XDG_CONFIG_HOME } = process.env;
  return [
    join(DOCKER_CONFIG || join(homedir(), '.docker'), 'config.json'),
    REGISTRY_AUTH_FILE,
    XDG_RUNTIME_DIR && join(XDG_RUNTIME_DIR, 'containers/auth.json'),
    join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'containers/auth.json'),
  ]
    .flatMap((file) => (file ? loginsIn(file) : []))
    .flatMap(({ auth, password, identitytoken, registrytoken }) => {
      const login = typeof auth === 'string' ? Buffer.from(auth, 'base64').toString() : '';
      return [auth, login.slice(login.indexOf(':') + 1), password, identitytoken, registrytoken];
    })
    .filter((secret): secret is string => typeof secret === 'string' && secret !== '');
}

function loginsIn(file: string): Record<string, unknown>[] {
  try {
    const content: unknown = JSON.parse(readFileSync(file, 'utf8'));
    return isRecord(content) && isRecord(content.auths) ? Object.values(content.auths).filter(isRecord) : [];
  } catch {
    return [];
  }
}
