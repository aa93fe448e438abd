import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { apply, images, Refused, synth } from '../../api/index.js';
import { folderWith } from '../support/files.js';

test.each(
  Object.entries({
    apply,
    images,
    synth: (options: any) => synth({ ...options, config: [options.config], check: true }),
  }),
)('the signal stops %s during the download of a manifest', async (_name, run) => {
  const controller = new AbortController();
  const reason = new Refused('interrupted');
  const server = createServer(() => controller.abort(reason));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const source = `http://127.0.0.1:${(server.address() as any).port}/istio.yaml`;
  const folder = folderWith({
    'knative.yaml': `version: "1.22"\ningress: {istio: {install: manifest, manifest: {source: "${source}"}}}`,
  });
  const options = { config: join(folder, 'knative.yaml'), kubeconfig: join(folder, 'no-kubeconfig') };
  try {
    await expect(run({ ...options, signal: controller.signal })).rejects.toBe(reason);
  } finally {
    server.close().closeAllConnections();
  }
});
