import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { CannotRun } from '../../core/errors.js';

type Environment = Readonly<Record<string, string | undefined>>;

/** The proxy that the environment names for `url`, unless `NO_PROXY` exempts it. */
export function proxyFor(url: URL, env: Environment = process.env): URL | undefined {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim();
  const names = url.protocol === 'https:' ? ['HTTPS_PROXY', 'HTTP_PROXY'] : ['HTTP_PROXY'];
  const name = names.find(read);
  const exemptions =
    read('NO_PROXY')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (!name || exemptions.some((entry) => exempts(entry, url))) return undefined;

  const proxy = read(name).includes('://') ? read(name) : `http://${read(name)}`;
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return new URL(proxy);
  throw new CannotRun(
    `${name} is not the URL of an HTTP proxy`,
    'Write it as http://host:port, with any special character of a password percent-encoded.',
  );
}

function exempts(entry: string, url: URL): boolean {
  const host = withoutBrackets(url.hostname);
  if (entry === '*' || entry === host) return true;
  if (entry.includes('/')) return isInRange(host, entry);

  const [, name = entry, port] = /^(.+):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const domain = withoutBrackets(name).replace(/^\*?\./, '');
  return host === domain || (!isIP(host) && host.endsWith(`.${domain}`));
}

function isInRange(host: string, range: string): boolean {
  if (!isIP(host) || !ipaddr.isValidCIDR(range)) return false;
  const [address, network] = [ipaddr.parse(host), ipaddr.parseCIDR(range)];
  return address.kind() === network[0].kind() && address.match(network);
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[|\]$/g, '');
}
