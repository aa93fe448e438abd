export type PullFault = 'not-found' | 'unauthorized' | 'unreachable';

/** What the registries hold, as the reason why a pod cannot have an image. */
export type Registry = (image: string, pod: any) => PullFault | undefined | false;

/** containerd's words. It names the image several times, and the cause comes last. */
export function pullError(image: string, fault: PullFault): string {
  const [host, ...path] = image.split('/');
  const url = `https://${host}/v2/${path.join('/').replace(/[@:]/, '/manifests/')}`;
  const attempt = `failed to pull and unpack image "${image}": failed to resolve reference "${image}"`;
  return {
    'not-found': `rpc error: code = NotFound desc = ${attempt}: ${image}: not found`,
    unauthorized: `${attempt}: unexpected status from HEAD request to ${url}: 401 Unauthorized`,
    unreachable: `${attempt}: failed to do request: Head "${url}": dial tcp 192.0.2.1:443: i/o timeout`,
  }[fault];
}
