import { addCommand, type CommonFlags, type DocumentedCommand } from '../flags/common.js';
import { print, printJson, table } from '../terminal/output.js';

export function addVersions(program: DocumentedCommand): void {
  addCommand(program, {
    usage: 'versions',
    description: 'list the known releases',
    examples: ['versions', 'versions -o json'],
  }).action(run);
}

async function run({ output }: CommonFlags): Promise<void> {
  const { versions } = await import('../../api/versions.js');
  const { PROVIDERS } = await import('../../releases/providers/index.js');
  const { releases } = versions();
  if (output === 'json') return printJson({ releases });

  const heading = [
    'SERVING',
    'KUBERNETES',
    'ISTIO',
    ...Object.values(PROVIDERS).map(({ component }) => component.toUpperCase()),
  ];
  const rows = releases.map((release) => [
    release.version,
    `${release.minimumKubernetes}+`,
    release.istioTested ? release.istio : `${release.istio}*`,
    ...Object.values(release.providers).map((version) => version ?? '-'),
  ]);
  print(table([heading, ...rows]));
  if (releases.some(({ istioTested }) => !istioTested))
    print("\n* The minor before's: we know of no Istio tested with this one.");
}
