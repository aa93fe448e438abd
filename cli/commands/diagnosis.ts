import { InvalidArgumentError, Option, type Command } from 'commander';
import type { CheckFlags } from '../actions/check.js';
import type { DoctorFlags } from '../actions/doctor.js';
import type { SmokeFlags } from '../actions/smoke.js';
import { addCommand, once, repeated } from '../flags.js';

export function addDiagnosisCommands(program: Command): void {
  program.commandsGroup('Diagnosis:');

  addCommand(program, {
    usage: 'check',
    description: 'tell whether this can be installed here; changes nothing',
    examples: ['check', 'check --dist dist -o json', 'check --skip-check capacity'],
    input: 'config-or-dist',
    cluster: true,
  })
    .option('--skip-check <id>', 'waive a check; may be repeated', repeated)
    .action(async (flags: CheckFlags) => (await import('../actions/check.js')).check(flags));

  addCommand(program, {
    usage: 'doctor',
    description: 'find what is wrong with any Knative install, and how to mend it',
    examples: ['doctor', 'doctor --verbose', 'doctor --bundle knative-support.tar.gz'],
    cluster: true,
  })
    .option('-c, --config <file>', 'a configuration, to name its mirror rules (default: none)', once)
    .addOption(
      new Option('--dist <dir>', 'a synthesized folder, for the same').argParser(once).conflicts('config'),
    )
    .option('-n, --namespace <name>', "Knative's namespace (default: wherever it is found)", namespaceName)
    .option('--bundle <file>', 'also write a tar.gz of objects, events, logs and findings', once)
    .action(async (flags: DoctorFlags) => (await import('../actions/doctor.js')).doctor(flags));

  addCommand(program, {
    usage: 'smoke',
    description: 'deploy a Service, call it through the gateway, and remove it',
    examples: ['smoke --yes', 'smoke --scale-to-zero', 'smoke --external --image registry.corp/hello:1'],
    input: 'config-or-dist',
    cluster: true,
  })
    .option(
      '-n, --namespace <name>',
      'where to deploy (default: the first workload namespace, or default)',
      namespaceName,
    )
    .option('--image <reference>', "an image that answers HTTP on $PORT (default: Knative's sample)", once)
    .option('--scale-to-zero', 'also see it scale to zero, and answer again')
    .option('--external', 'call the public address, and not a forwarded port')
    .option('--address <host[:port]>', 'the public address to call; implies --external', address)
    .action(async (flags: SmokeFlags) => (await import('../actions/smoke.js')).smoke(flags));
}

function namespaceName(value: string, previous?: string): string {
  if (/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(value)) return once(value, previous);
  throw new InvalidArgumentError('A namespace has lower-case letters, digits and hyphens.');
}

function address(value: string): SmokeFlags['address'] {
  const [, name, ipv6, port] = /^(?:([\w.-]+)|\[([0-9a-f:.]+)\])(?::([1-9]\d*))?$/i.exec(value) ?? [];
  const host = name ?? ipv6;
  if (host && Number(port ?? 0) <= 65535) return { host, ...(port && { port: Number(port) }) };
  throw new InvalidArgumentError(
    'Write a host with an optional port, such as 192.0.2.10:30080 or [2001:db8::1].',
  );
}
