import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { messageOf } from '../../../core/errors.js';
import { printable } from '../../../core/text.js';

const LONGEST_BODY = 200;

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

export interface Answer {
  /** Absent when no answer came. */
  readonly status?: number;
  /** The start of the body, or why no answer came. */
  readonly text: string;
  /** Why a client would not trust the certificate. */
  readonly distrust?: string;
}

/** Asks `endpoint` for `url`, as if the URL's name led there. It follows no redirect and uses no proxy. */
export function get(url: URL, endpoint: Endpoint, signal: AbortSignal): Promise<Answer> {
  const options = { ...endpoint, headers: { host: url.host }, signal, agent: false };
  // Nothing secret is sent, and a private or pending certificate is worth a warning, not a failure.
  const tls = { rejectUnauthorized: false, servername: isIP(url.hostname) ? undefined : url.hostname };
  return new Promise((resolve) => {
    const request = url.protocol === 'https:' ? httpsRequest({ ...options, ...tls }) : httpRequest(options);
    request.on('error', (error) =>
      resolve({ text: signal.aborted ? 'no answer in time' : messageOf(error) }),
    );
    request.on('response', (response) => {
      const distrust = (response.socket as Partial<TLSSocket>).authorizationError?.toString();
      let body = '';
      response.setEncoding('utf8').on('data', (chunk: string) => {
        body += chunk;
        if (body.length > LONGEST_BODY) response.destroy();
      });
      response.on('close', () =>
        resolve({ status: response.statusCode, text: printable(body.slice(0, LONGEST_BODY)), distrust }),
      );
    });
    request.end();
  });
}
