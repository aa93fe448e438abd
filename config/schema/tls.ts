import * as z from 'zod';
import {
  anyMap,
  dnsName,
  exactVersion,
  httpUrl,
  key,
  manifestSource,
  section,
  text,
  version,
} from './values.js';

export const tls = section('TlsConfig', {
  provider: key(
    z.enum(['cert-manager', 'http01']),
    'What issues the certificates. `http01` ends with Knative 1.12.',
    'cert-manager',
  ),
  version: key(
    version,
    'The net-certmanager or net-http01 release, where there is one.',
    "the newest of Serving's minor",
  ),
  secret: key(
    dnsName,
    "A TLS Secret in the gateway's namespace, with a wildcard certificate that you have. It needs no issuer and no cert-manager.",
  ),
  issuer: key(
    dnsName,
    'A ClusterIssuer. It is created when `acme` or `selfSigned` is given, and must exist otherwise.',
    '`knative-issuer` when it is created',
  ),
  acme: key(
    section('AcmeConfig', {
      email: key(
        text(/^[^\s@]+@[^\s@]+$/, 'write an email address'),
        'The address of the ACME account. cert-manager needs it; `http01` does not use it.',
      ),
      server: key(httpUrl, "The ACME directory's URL.", "Let's Encrypt"),
      dns01: key(anyMap, "cert-manager's DNS-01 solver, as it is.", 'none: HTTP-01 challenges'),
    }),
    'Creates an ACME issuer. With `http01`, it names the server.',
  ),
  selfSigned: key(z.boolean(), 'Creates a self-signed issuer.', 'false'),
  wildcard: key(
    z.boolean(),
    'One certificate for each namespace, and not for each Service. It needs DNS-01, or an issuer that is not ACME.',
    'false',
  ),
  internal: key(
    z.boolean(),
    'TLS inside the cluster too, for Serving and Eventing, from a CA of its own. It may stand alone, with no domain. For Kourier and Contour.',
    'false',
  ),
  redirect: key(z.boolean(), 'Redirects HTTP to HTTPS.', 'false'),
  certManager: key(
    section('CertManagerConfig', {
      install: key(z.enum(['existing', 'manifest']), 'How cert-manager gets into the cluster.', 'existing'),
      version: key(
        exactVersion,
        'The release that `{version}` and the official URL stand for, or the one that exists.',
        'one that suits the Knative release',
      ),
      manifest: key(
        manifestSource,
        'The file to use with `install: manifest`.',
        'the official `cert-manager.yaml`',
      ),
    }),
    'Where cert-manager comes from.',
    'it is there already',
  ),
});
