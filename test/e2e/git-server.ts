import { execa } from 'execa';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { folderWith } from '../support/files.js';

/** A repository that Flux and Argo CD can fetch, served read-only by git's own backend at an address that pods reach. */
export async function serveRepository(address: string) {
  const folder = folderWith();
  const author = ['-c', 'user.name=e2e', '-c', 'user.email=e2e@e2e.test'];
  const git = async (...args: string[]) => (await execa('git', [...author, ...args], { cwd: folder })).stdout;
  await git('init', '--initial-branch=main');

  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url!, 'http://git');
    const env = {
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    };
    const options = {
      env,
      input: request,
      encoding: 'buffer',
      stripFinalNewline: false,
      reject: false,
    } as const;
    const answer = Buffer.from((await execa('git', ['http-backend'], options)).stdout);
    const end = answer.indexOf('\r\n\r\n');
    const lines = answer.subarray(0, end).toString().split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
    response.writeHead(parseInt(Status), headers).end(answer.subarray(end + 4));
  });
  await once(server.listen(0, address), 'listening');

  return {
    folder,
    url: `http://${address}:${(server.address() as AddressInfo).port}/.git`,
    /** Commits whatever the folder holds, and gives the commit. */
    async commit() {
      await git('add', '--all');
      await git('commit', '--allow-empty', '--message=Change Knative');
      return git('rev-parse', 'HEAD');
    },
    stop: () => server.close().closeAllConnections(),
  };
}

export type Repository = Awaited<ReturnType<typeof serveRepository>>;
