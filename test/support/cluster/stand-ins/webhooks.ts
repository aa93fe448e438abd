import type { RequestListener } from 'node:http';
import jsonPatch from 'fast-json-patch';
import { idOf } from '../api.js';
import type { Authority } from '../authority.js';
import type { Store, Watches } from '../watches.js';
import { admissionServer } from './admission.js';
import type { Network } from './network.js';
import { WEBHOOK_PROGRAMS, type WebhookProgram } from './webhook-programs.js';

const base64 = (text: string) => Buffer.from(text).toString('base64');
const programOf = (service: string) => WEBHOOK_PROGRAMS[service.split('/')[1] ?? ''];

export function webhookServerOf(service: string): RequestListener | undefined {
  const program = programOf(service);
  return program && admissionServer(program.paths);
}

/** Keeps webhook configurations and Secrets filled in, while a Ready pod is behind their Service. */
export class Webhooks {
  private readonly revisit: () => void;
  private readonly secrets: Store;
  private paused = false;

  constructor(
    private readonly watches: Watches,
    private readonly network: Network,
    private readonly authority: Authority,
  ) {
    const configurations = ['mutating', 'validating'].map((type) =>
      watches.store(`/apis/admissionregistration.k8s.io/v1/${type}webhookconfigurations`),
    );
    this.secrets = watches.store('/api/v1/secrets');
    const revisits = [
      ...configurations.map((store) => watches.reconcile(store, (object) => this.complete(object))),
      watches.reconcile(this.secrets, (secret) => this.fill(secret)),
    ];
    this.revisit = () => revisits.forEach((revisit) => revisit());
    this.secrets.onChange((id) => id.endsWith('-certs') && this.revisit());
    network.endpoints.onChange((id) => programOf(id) && this.revisit());
  }

  /** Stops the filling in, so that a test's own edit stays. Returns a function that resumes it. */
  pause(): () => void {
    this.paused = true;
    return () => this.reset();
  }

  reset(): void {
    this.paused = false;
    this.revisit();
  }

  private running(service: string): WebhookProgram | undefined {
    return !this.paused && this.network.hasReadyPod(service) ? programOf(service) : undefined;
  }

  private async complete(live: any): Promise<void> {
    const service = live.webhooks?.[0]?.clientConfig.service;
    const program = service && this.running(idOf({ metadata: service }));
    if (!program) return;

    // Knative's webhooks publish the CA in their Secret, whatever it is.
    const caBundle = program.secret
      ? this.secrets.get(`${service.namespace}/${program.secret}`)?.data?.['ca-cert.pem']
      : base64(this.authority.root.cert);
    if (!caBundle) return;

    const wanted = jsonPatch.deepClone(live);
    for (const webhook of wanted.webhooks) {
      webhook.clientConfig.caBundle = caBundle;
      program.complete?.(webhook, live.kind.startsWith('Mutating'));
    }
    const namespace = program.secret && (await this.watches.api.get('namespaces', service.namespace));
    if (namespace) {
      const { name, uid } = namespace.metadata;
      wanted.metadata.ownerReferences = [
        { apiVersion: 'v1', kind: 'Namespace', name, uid, controller: true, blockOwnerDeletion: true },
      ];
    }
    if (jsonPatch.compare(live, wanted).length > 0)
      await this.watches.api.update(wanted, { manager: program.manager });
  }

  private async fill(secret: any): Promise<void> {
    const { name, namespace } = secret.metadata;
    const program = this.running(`${namespace}/${name.replace(/-certs$/, '')}`);
    if (!program || program.secret !== name || secret.data?.['server-key.pem']) return;
    const { key, cert } = this.authority.issue(`*.${namespace}.svc`);
    const data = {
      'server-key.pem': base64(key),
      'server-cert.pem': base64(cert),
      'ca-cert.pem': base64(this.authority.root.cert),
    };
    await this.watches.api.update({ ...secret, data }, { manager: program.manager });
  }
}
