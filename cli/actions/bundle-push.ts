import { basename, extname, join } from 'node:path';
import type { RegistrySettings } from '../../core/settings.js';
import type { Progress } from '../../core/progress.js';
import manifest from '../../package.json' with { type: 'json' };
import { pushBundle } from '../../installer/offline/bundle/push.js';
import { copyOptionsOf, formatDelivered, type CopyFlags } from '../copying.js';
import { DEFAULT_CONFIG, type CommonFlags, type InputFlags } from '../flags.js';
import { print, printJson } from '../output.js';
import { createProgress } from '../progress.js';
import { loadBarePlans } from '../plans.js';

export interface BundlePushFlags extends CommonFlags, InputFlags, CopyFlags {
  readonly out?: string;
  readonly force?: boolean;
}

export async function bundlePush(file: string, flags: BundlePushFlags): Promise<void> {
  const progress = createProgress(flags);
  const out = flags.out ?? (extname(file) ? basename(file, extname(file)) : `${basename(file)}.d`);
  const registry = await givenRegistry(flags, progress);
  const options = { ...copyOptionsOf(flags, progress), out, force: flags.force, registry };
  const { description, images } = await pushBundle(file, options);

  const { version, createdBy, input, tools } = description;
  if (createdBy !== manifest.version && input === 'config') {
    progress.warn(
      `cdk8s-knative ${createdBy} made this bundle, and ${manifest.version} may choose other images; use the same version`,
    );
  }
  const unpacked = join(out, input === 'config' ? DEFAULT_CONFIG : 'dist');
  if (flags.output === 'json') return printJson({ version, images, tools, out, [input]: unpacked });
  print(formatDelivered(images));
  print(
    registry
      ? `Unpacked ${unpacked}, which still names the bundle's own mirrors.`
      : `Unpacked ${unpacked}. Next: cdk8s-knative apply --${input} ${quoted(unpacked)}`,
  );
}

async function givenRegistry(flags: InputFlags, progress: Progress): Promise<RegistrySettings | undefined> {
  return (flags.config ?? flags.dist) ? (await loadBarePlans(flags, progress)).settings.registry : undefined;
}

function quoted(path: string): string {
  return /^[\w./\\:-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
