import { existsSync } from 'node:fs';
import { isFault } from '../../installer/checks/check.js';
import { diagnose } from '../../installer/checks/doctor/run.js';
import { smoke as runSmoke, type SmokeOptions } from '../../installer/operations/smoke/index.js';
import { confirm, connect } from '../connect.js';
import { formatFindings } from '../findings.js';
import { DEFAULT_CONFIG, type ClusterFlags, type InputFlags } from '../flags.js';
import { loadInstallation } from '../input.js';
import { print, printJson, table } from '../output.js';
import { createProgress } from '../progress.js';

export type SmokeFlags = ClusterFlags &
  InputFlags &
  Pick<SmokeOptions, 'namespace' | 'image' | 'scaleToZero' | 'external' | 'address'>;

export async function smoke(flags: SmokeFlags): Promise<void> {
  const progress = createProgress(flags);
  const hasInput = Boolean(flags.config ?? flags.dist) || existsSync(DEFAULT_CONFIG);
  const settings = hasInput ? (await loadInstallation(flags, progress)).settings : undefined;
  const connection = await connect(flags, progress, 'Run smoke again when you like.');
  const result = await runSmoke(connection.cluster, {
    ...flags,
    settings,
    progress,
    confirm: (action) => confirm(action, connection, flags),
    async onFailure() {
      // The failure at hand is the one to report, whatever becomes of the diagnosis.
      const checks = await diagnose(connection.cluster, { settings }).catch(() => []);
      if (checks.some(isFault)) progress.info(`\n${formatFindings(checks, { stream: process.stderr })}\n`);
    },
  });
  if (flags.output === 'json') return printJson(result);
  print(
    table([
      ['Called', result.url],
      ['Through', result.via],
      ['Answer', `${result.status} ${result.body}`],
      ...(result.scaledToZero ? [['Scaled', 'to zero, and back']] : []),
    ]),
  );
}
