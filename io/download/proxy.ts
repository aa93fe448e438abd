import ipaddr from 'ipaddr.js';
import { CannotRun } from '../../core/errors.js';

type Environment = Readonly<Record<string, string | undefined>>;

export interface ProxyOptions {
  readonly httpProxy: string;
  readonly httpsProxy: string;
  readonly noProxy: string;
}

/** The proxy variables for undici's agent, which knows no proxy without a scheme and no range in `NO_PROXY`. */
export function proxyOptions({ hostname }: URL, env: Environment = process.env): ProxyOptions {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim();
  const proxyIn = (name: string): string => {
    const proxy = read(name).replace(/^(?!$|.*:\/\/)/, 'http://');
    if (!proxy || (/^https?:/i.test(proxy) && URL.canParse(proxy))) return proxy;
    throw new CannotRun(
      `${name} is not the URL of an HTTP proxy`,
      'Write it as http://host:port, with any special character of a password percent-encoded.',
    );
  };
  const exempt = read('NO_PROXY').split(/[\s,]+/);
  if (exempt.includes('*')) return { httpProxy: '', httpsProxy: '', noProxy: '*' };
  const inRange = exempt.some((entry) => covers(entry, hostname.replace(/^\[|\]$/g, '')));
  const noProxy = [...exempt, ...(inRange ? [hostname] : [])].join(',');
  return { httpProxy: proxyIn('HTTP_PROXY'), httpsProxy: proxyIn('HTTPS_PROXY'), noProxy };
}

function covers(range: string, host: string): boolean {
  if (!ipaddr.isValid(host) || !ipaddr.isValidCIDR(range)) return range === host;
  const [address, network] = [ipaddr.parse(host), ipaddr.parseCIDR(range)];
  return address.kind() === network[0].kind() && address.match(network);
}
