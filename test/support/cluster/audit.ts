import { randomUUID } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Api } from './api.js';
import { eventually } from './eventually.js';

/** Only the users of `env` and `restrictedUser` are logged: no controller, stand-in or `api` call is. */
export const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived', 'ResponseStarted'],
  rules: [{ level: 'Metadata', users: ['admin', 'restricted'] }, { level: 'None' }],
};

export interface AuditedRequest {
  readonly verb: string;
  readonly uri: string;
  readonly code: number;
  readonly dryRun: boolean;
  readonly resource?: string;
  readonly subresource?: string;
  readonly namespace?: string;
  readonly name?: string;
}

export interface Audited<Result> {
  readonly result: Result;
  readonly requests: AuditedRequest[];
  /** The requests that could change something: no reads, dry runs or access reviews. */
  readonly writes: AuditedRequest[];
}

export async function audited<Result>(
  log: string,
  admin: Api,
  action: () => Promise<Result>,
): Promise<Audited<Result>> {
  const start = statSync(log, { throwIfNoEntry: false })?.size ?? 0;
  const result = await action();

  // A request is logged after it is answered, so wait for a later one.
  const marker = `/version?marker=${randomUUID()}`;
  await admin.request('GET', marker);
  const requests = await eventually('the audit log is written', async () => {
    const lines = (await text(createReadStream(log, { start }))).trim().split('\n');
    const all = lines.map((line) => toRequest(JSON.parse(line)));
    return all.some(({ uri }) => uri === marker) && all.filter(({ uri }) => uri !== marker);
  });
  return { result, requests, writes: requests.filter(isWrite) };
}

function toRequest({ verb, requestURI: uri, responseStatus, objectRef = {} }: any): AuditedRequest {
  const { resource, subresource, namespace, name } = objectRef;
  const dryRun = uri.includes('dryRun=All');
  return { verb, uri, code: responseStatus?.code, dryRun, resource, subresource, namespace, name };
}

function isWrite({ verb, dryRun, resource }: AuditedRequest): boolean {
  return /^(create|update|patch|delete)/.test(verb) && !dryRun && !resource?.endsWith('reviews');
}
