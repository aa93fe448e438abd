import { CannotRun, codeOf, messageOf } from '../../core/errors.js';
import { printableUrl } from './url.js';

export class DownloadFailed extends CannotRun {
  constructor(
    url: string,
    reason: string,
    remedy: string,
    /** The HTTP status, when the server answered. */
    readonly status?: number,
  ) {
    super(`could not download ${printableUrl(url)}: ${reason}`, remedy);
  }

  /** The same failure, with one more way out. */
  withAlternative(alternative: string): CannotRun {
    return new CannotRun(this.message, `${this.remedy}\n${alternative}`);
  }
}

const CHECK_NETWORK = 'Check the network, and HTTPS_PROXY and NO_PROXY; then run the command again.';
const STATUS_REMEDIES: Readonly<Record<number, string>> = {
  401: 'Check the user and password in the URL.',
  403: 'Check that you may read it, and that no proxy or firewall blocks it.',
  404: 'Check the URL and the version.',
  407: 'Check the user and password in HTTPS_PROXY or HTTP_PROXY.',
};

export function explainStatus(url: string, status: number): DownloadFailed {
  const remedy = STATUS_REMEDIES[status] ?? 'Run the command again later.';
  return new DownloadFailed(url, `the answer was HTTP ${status}`, remedy, status);
}

/** Explains an error of the network. `where` says how far the download got. */
export function explain(url: string, error: unknown, where = ''): DownloadFailed {
  const code = codeOf(error) ?? '';
  const failed = (reason: string, remedy = CHECK_NETWORK): DownloadFailed =>
    new DownloadFailed(url, `${reason} ${where}`.trim(), remedy);

  if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(code)) return failed('the download stalled');
  if (/^UND_ERR_(SOCKET|RES_CONTENT_LENGTH_MISMATCH)$|^ECONNRESET$/.test(code)) {
    return failed('the download was cut short');
  }
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return failed(
      `its certificate is not trusted (${code})`,
      'If the server or your proxy has a private CA, name its PEM file in NODE_EXTRA_CA_CERTS.',
    );
  }
  const [, proxyStatus] = /^Proxy response \((\d+)\)/.exec(messageOf(error)) ?? [];
  if (proxyStatus)
    return failed(`the proxy answered HTTP ${proxyStatus}`, STATUS_REMEDIES[Number(proxyStatus)]);
  // A refusal at each of a host's addresses has a code but no message.
  return failed(messageOf(error).trim() || code);
}
