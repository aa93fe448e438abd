import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';

/** `status` is 0 when the API server could not be reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface WriteOptions {
  /** The field manager. */
  readonly manager?: string;
  readonly subresource?: string;
}

interface Resource {
  readonly name: string;
  readonly kind: string;
  readonly base: string;
}

export const idOf = ({ metadata }: any): string =>
  metadata.namespace ? `${metadata.namespace}/${metadata.name}` : metadata.name;

const baseOf = (apiVersion: string) => (apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`);

/**
 * A direct client, much quicker than kubectl. A resource is a plural, with its group where that is needed
 * (`deployments`, `services.serving.knative.dev`). An id is `name` or `namespace/name`.
 */
export class Api {
  private readonly agent: Agent;
  private readonly known = new Map<string, Resource>();
  private isClosed = false;

  constructor(
    readonly server: string,
    ca: string,
    private readonly token: string,
  ) {
    this.agent = new Agent({ ca, keepAlive: true, maxSockets: 64 });
  }

  /** The object, or undefined when it or its kind does not exist. */
  async get(resource: string, id: string): Promise<any> {
    return unlessMissing(async () => this.request('GET', await this.pathOf(resource, id)));
  }

  async list(resource: string, { namespace = '', labels = '' } = {}): Promise<any[]> {
    const query = `?labelSelector=${encodeURIComponent(labels)}`;
    const list = await unlessMissing(async () =>
      this.request('GET', (await this.pathOf(resource, `${namespace}/`)) + query),
    );
    const type = list && { apiVersion: list.apiVersion, kind: list.kind.replace(/List$/, '') };
    return list?.items.map((item: any) => ({ ...type, ...item })) ?? [];
  }

  async create(object: any, options?: WriteOptions): Promise<any> {
    const path = await this.pathFor(object, `${object.metadata.namespace ?? ''}/`);
    return this.request('POST', withOptions(path, options), object);
  }

  /** A full update, as most controllers make. */
  async update(object: any, options?: WriteOptions): Promise<any> {
    return this.request('PUT', withOptions(await this.pathFor(object), options), object);
  }

  /** A forced server-side apply. */
  async apply(object: any, options?: WriteOptions): Promise<any> {
    const path = `${withOptions(await this.pathFor(object), options)}&force=true`;
    return this.request('PATCH', path, object, 'application/apply-patch+yaml');
  }

  /** A JSON patch when `patch` is a list, and else a merge patch. */
  async patch(resource: string, id: string, patch: object, options?: WriteOptions): Promise<any> {
    const type = `application/${Array.isArray(patch) ? 'json' : 'merge'}-patch+json`;
    return this.request('PATCH', withOptions(await this.pathOf(resource, id), options), patch, type);
  }

  /** Asks for deletion and does not wait. What is absent already is no error. */
  async delete(resource: string, id: string, options: object = {}): Promise<void> {
    const body = { propagationPolicy: 'Background', ...options };
    await unlessMissing(async () => this.request('DELETE', await this.pathOf(resource, id), body));
  }

  async request(method: string, path: string, body?: object, type?: string): Promise<any> {
    const response = await this.open(method, path, body, type);
    const answer = await text(response).catch((error: unknown) => {
      throw new ApiError(0, String(error));
    });
    const parsed = response.headers['content-type']?.includes('json') ? JSON.parse(answer) : answer;
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new ApiError(status, `${method} ${path}: ${parsed.message ?? answer}`);
    return parsed;
  }

  open(method: string, path: string, body?: object, type = 'application/json'): Promise<IncomingMessage> {
    // The server may go on to serve another file's tests.
    if (this.isClosed) return Promise.reject(new ApiError(0, 'The client is closed'));
    const payload = body ? JSON.stringify(body) : '';
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': type,
      'content-length': Buffer.byteLength(payload),
    };
    return new Promise((resolve, reject) => {
      request(this.server + path, { method, headers, agent: this.agent }, resolve)
        .on('error', (error) => reject(new ApiError(0, `${method} ${path}: ${error.message}`)))
        .end(payload);
    });
  }

  close(): void {
    this.isClosed = true;
    this.agent.destroy();
  }

  private async pathOf(resource: string, id: string): Promise<string> {
    if (!this.known.has(resource)) await this.discover(resource);
    const found = this.known.get(resource);
    if (!found) throw new ApiError(404, `The server has no resource ${resource}`);
    return pathIn(found, id);
  }

  private async pathFor(object: any, id = idOf(object)): Promise<string> {
    const key = `${object.apiVersion} ${object.kind}`;
    const found =
      this.known.get(key) ??
      (await this.resourcesOf(object.apiVersion)).find(({ kind }) => kind === object.kind);
    if (!found) throw new ApiError(404, `The server has no kind ${key}`);
    this.known.set(key, found);
    return pathIn(found, id);
  }

  private async discover(resource: string): Promise<void> {
    const [plural, ...rest] = resource.split('.');
    const { groups } = await this.request('GET', '/apis');
    const versions: string[] = groups
      .filter((group: any) => rest.length === 0 || group.name === rest.join('.'))
      .flatMap((group: any) => group.versions.map((version: any) => version.groupVersion));
    for (const apiVersion of rest.length === 0 ? ['v1', ...versions] : versions) {
      const found = (await this.resourcesOf(apiVersion)).find(({ name }) => name === plural);
      if (found) return void this.known.set(resource, found);
    }
  }

  private async resourcesOf(apiVersion: string): Promise<Resource[]> {
    const base = baseOf(apiVersion);
    const list = await unlessMissing(() => this.request('GET', base));
    return (list?.resources ?? [])
      .filter(({ name }: Resource) => !name.includes('/'))
      .map(({ name, kind }: Resource) => ({ name, kind, base }));
  }
}

function pathIn(resource: Resource, id: string): string {
  const [name, namespace] = id.split('/').reverse();
  return [resource.base, namespace && `namespaces/${namespace}`, resource.name, name]
    .filter(Boolean)
    .join('/');
}

function withOptions(path: string, { manager = 'test', subresource }: WriteOptions = {}): string {
  return `${path}${subresource ? `/${subresource}` : ''}?fieldManager=${manager}`;
}

export async function unlessMissing(read: () => Promise<any>): Promise<any> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  }
}
