import { InvalidArgumentError } from 'commander';
import type { SmokeOptions, SmokeResult } from '../../api/index.js';
import {
  addCommand,
  namespaceName,
  once,
  type ClusterFlags,
  type DocumentedCommand,
} from '../flags/common.js';
import { clusterOptionsOf } from '../terminal/options.js';
import { printResult, table } from '../terminal/output.js';

export function addSmoke(program: DocumentedCommand): void {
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
    .action(run);
}

async function run(flags: ClusterFlags): Promise<void> {
  const { smoke } = await import('../../api/smoke.js');
  const { showFaults } = await import('../text/findings.js');
  const options = clusterOptionsOf(flags, 'Run smoke again when you like.');
  const result = await smoke({
    ...options,
    onDiagnosis: (checks) => showFaults(checks, options.progress, '\n'),
  });
  printResult(flags, result, formatResult);
}

function formatResult({ url, via, status, body, scaledToZero, event }: SmokeResult): string {
  const outcome = event?.fromZero ? 'woke it from zero' : 'arrived';
  return table([
    ['Called', url],
    ['Through', via],
    ['Answer', `${status} ${body}`],
    ...(scaledToZero ? [['Scaled', 'to zero, and back']] : []),
    ...(event ? [['Event', `through the Broker ${event.broker}, ${outcome}`]] : []),
  ]);
}

function address(value: string): SmokeOptions['address'] {
  const [, name, ipv6, port] = /^(?:([\w.-]+)|\[([0-9a-f:.]+)\])(?::([1-9]\d*))?$/i.exec(value) ?? [];
  const host = name ?? ipv6;
  if (host && Number(port ?? 0) <= 65535) return { host, ...(port && { port: Number(port) }) };
  throw new InvalidArgumentError(
    'Write a host with an optional port, such as 192.0.2.10:30080 or [2001:db8::1].',
  );
}
