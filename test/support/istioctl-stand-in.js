import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { dump, load, loadAll } from 'js-yaml';

const folder = dirname(process.argv[1]);
const { version, manifest, failure, waits } = JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'));
const minor = Number(version.split('.')[1]);
const args = process.argv.slice(2);

// The flags that both Istio 1.18 and 1.29 declare for each command. Any other is an error, as it is there.
const text = { type: 'string' };
const FLAGS = {
  version: { remote: text },
  manifest: { filename: { ...text, short: 'f' } },
  install: {
    filename: { ...text, short: 'f' },
    'skip-confirmation': { type: 'boolean', short: 'y' },
    'readiness-timeout': text,
    kubeconfig: text,
    context: text,
  },
};
const [command] = args;
const { values } = parseArgs({ args, options: FLAGS[command], allowPositionals: true });
const operator = values.filename && load(readFileSync(values.filename, 'utf8'));
appendFileSync(join(folder, 'calls.jsonl'), `${JSON.stringify({ args, operator })}\n`);

/** Of the IstioOperator, only the gateway's external IPs take effect. istioctl renders no Namespace. */
function objects() {
  const all = loadAll(readFileSync(manifest, 'utf8'), { json: true }).filter(
    (object) => object && object.kind !== 'Namespace',
  );
  const externalIPs = operator?.spec.components.ingressGateways[0].k8s?.service?.externalIPs;
  const gateway = all.find(
    ({ kind, metadata }) => kind === 'Service' && metadata.name === 'istio-ingressgateway',
  );
  if (externalIPs) gateway.spec.externalIPs = externalIPs;
  return all;
}

const asYaml = (list) => list.map((object) => dump(object)).join('---\n');

function kubectl(verb, list) {
  const cluster = ['kubeconfig', 'context']
    .filter((flag) => values[flag])
    .map((flag) => `--${flag}=${values[flag]}`);
  execFileSync('kubectl', [...cluster, ...verb, '-f', '-'], { input: asYaml(list) });
}

/** It applies as `istio-operator`, and labels what it applies with the IstioOperator's name. */
function apply(list) {
  const owner = { 'install.operator.istio.io/owning-resource': operator.metadata.name };
  const isOwned = ({ kind }) => kind !== 'Namespace';
  kubectl(
    ['apply', '--server-side', '--force-conflicts', '--validate=false', '--field-manager=istio-operator'],
    list.map((object) => (isOwned(object) ? withLabels(object, owner) : object)),
  );
}

function withLabels(object, labels, name = object.metadata.name) {
  return {
    ...object,
    metadata: { ...object.metadata, name, labels: { ...object.metadata.labels, ...labels } },
  };
}

/** The tag `default`, which `manifest generate` does not print: copies of the webhooks, and from 1.28 of istiod's Service. */
function defaultTag(all, injector) {
  const tagged = (object, name) => withLabels(object, { 'istio.io/tag': 'default' }, name);
  const validator = all.find(({ metadata }) => metadata.name.startsWith('istio-validator'));
  const webhooks = validator.webhooks.map((webhook) => ({ ...webhook, name: 'validation.istio.io' }));
  const service = all.find(({ kind, metadata }) => kind === 'Service' && metadata.name === 'istiod');
  return [
    tagged(injector, 'istio-revision-tag-default'),
    tagged({ ...validator, webhooks }, 'istiod-default-validator'),
    ...(minor >= 28 ? [tagged(service, 'istiod-revision-tag-default')] : []),
  ];
}

/** At the end it turns the injector off, and leaves its work to the tag. */
function install() {
  const all = objects();
  const injector = all.find(({ kind }) => kind === 'MutatingWebhookConfiguration');
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: operator.metadata.namespace } };
  const tag = defaultTag(all, injector);
  apply([namespace, ...all, ...(minor > 18 ? tag : [])]);
  if (minor === 18) kubectl(['apply', '--field-manager=istio-kube-client'], tag);
  const value = { matchLabels: { 'istio.io/deactivated': 'never-match' } };
  const patch = injector.webhooks.flatMap((_, index) =>
    ['namespaceSelector', 'objectSelector'].map((key) => ({
      op: 'add',
      path: `/webhooks/${index}/${key}`,
      value,
    })),
  );
  kubectl(
    ['patch', '--type=json', `--patch=${JSON.stringify(patch)}`, '--field-manager=istioctl'],
    [injector],
  );
}

if (command === 'version') process.stdout.write(`client version: ${version}\n`);
else if (command === 'manifest') process.stdout.write(asYaml(objects()));
else {
  // A logo and its progress come first, also on stderr.
  process.stderr.write(`${'   /|\\\n'.repeat(14)}\n- Processing resources for Istio core.\n`);
  if (!failure) {
    install();
    process.stderr.write('✔ Istio core installed ⛵️\n- Processing resources for Istiod.\n');
    if (waits) await sleep(60_000);
    process.stderr.write(
      '✔ Istiod installed 🧠\n✔ Ingress gateways installed 🛬\n- Pruning removed resources\n✔ Installation complete\n',
    );
  } else if (failure !== 'silent') {
    process.stderr.write(`Error: ${failure}\n`);
    process.exitCode = 1;
  }
}
