import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { folderWith, ROOT } from './files.js';

interface StandIn {
  readonly version: string;
  /** The file whose objects `manifest generate` prints and `install` applies, with kubectl. */
  readonly manifest: string;
  /** `install` then fails with this message, or with `silent` succeeds without installing anything. */
  readonly failure?: string;
  /** `install` then keeps waiting, as istioctl does for pods that do not get Ready. */
  readonly waits?: boolean;
}

/** An istioctl that records its calls. `env(path)` puts it in front of a PATH. */
export function istioctlStandIn(settings: StandIn) {
  const script = JSON.stringify(join(ROOT, 'test/support/istioctl-stand-in.js'));
  const folder = folderWith({
    'settings.json': JSON.stringify(settings),
    istioctl: `#!${process.execPath}\nimport(${script});\n`,
  });
  chmodSync(join(folder, 'istioctl'), 0o755);
  const log = join(folder, 'calls.jsonl');
  return {
    folder,
    env: (path = process.env.PATH) => ({ PATH: `${folder}${delimiter}${path}` }),
    /** Each call's arguments, and the IstioOperator that it was given. */
    calls: (): { args: string[]; operator?: any }[] =>
      existsSync(log)
        ? readFileSync(log, 'utf8')
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : [],
  };
}
