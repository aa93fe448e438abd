import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { dump, load, loadAll } from 'js-yaml';

const folder = dirname(process.argv[1]);
const { version, manifest, failure, waits } = JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'));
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

/** Of the IstioOperator, only the gateway's external IPs take effect. */
function objects() {
  const all = loadAll(readFileSync(manifest, 'utf8'), { json: true }).filter(Boolean);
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

if (command === 'version') process.stdout.write(`client version: ${version}\n`);
else if (command === 'manifest') process.stdout.write(asYaml(objects()));
else if (!failure) {
  const owner = { 'install.operator.istio.io/owning-resource': operator.metadata.name };
  const labelled = objects().map((object) =>
    object.kind === 'Namespace'
      ? object
      : { ...object, metadata: { ...object.metadata, labels: { ...object.metadata.labels, ...owner } } },
  );
  kubectl(
    ['apply', '--server-side', '--force-conflicts', '--validate=false', '--field-manager=istio-operator'],
    labelled,
  );
  if (waits) await sleep(60_000);
} else if (failure !== 'silent') {
  process.stderr.write(`Error: ${failure}\n`);
  process.exitCode = 1;
}
