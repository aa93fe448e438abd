import { stripVTControlCharacters } from 'node:util';
import { examine } from '../../installer/checks/doctor/run.js';
import { DOCTOR_CHECKS } from '../../installer/checks/doctor/index.js';
import { DoctorContext } from '../../installer/checks/doctor/context.js';
import { connect } from '../connect.js';
import { formatFindings } from '../findings.js';
import type { ClusterFlags, InputFlags } from '../flags.js';
import { loadInstallation } from '../input.js';
import { createProgress } from '../progress.js';
import { report, reportingNoCluster } from './report.js';

export interface DoctorFlags extends ClusterFlags, InputFlags {
  readonly namespace?: string;
  readonly bundle?: string;
}

export async function doctor(flags: DoctorFlags): Promise<void> {
  const { bundle: file, namespace, timeout } = flags;
  const progress = createProgress(flags);
  const bundles = file ? await import('../../installer/operations/support-bundle/index.js') : undefined;
  if (file) await bundles?.requireWritable(file);
  const settings =
    (flags.config ?? flags.dist) ? (await loadInstallation(flags, progress)).settings : undefined;

  const ids = DOCTOR_CHECKS.map(({ id }) => id);
  const site = await reportingNoCluster(ids, flags, async () =>
    DoctorContext.find((await connect(flags, progress)).cluster.with({ favoursSpeed: true }), {
      namespace,
      settings,
      timeout,
    }),
  );
  const checks = await examine(site);
  report(checks, flags, flags.verbose ?? false);
  if (!file) return;

  await bundles?.writeSupportBundle(file, site, checks, (masked) =>
    stripVTControlCharacters(formatFindings(masked, { all: true })),
  );
  progress.info(`Wrote ${file}. It has names and addresses, but no Secret or users' values.`);
}
