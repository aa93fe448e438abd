import { ofKind, type Typed } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { listed, qualified } from '../../../core/text.js';
import { minorDistance } from '../../../releases/version.js';
import { findKnative } from '../../state/discover.js';
import { fail, notApplicable, pass, skip, warn } from '../check.js';
import { mayGrow } from './capacity.js';
import type { PreflightCheck } from './context.js';
import { admits } from './scheduling.js';

export const jobPlacement: PreflightCheck = {
  id: 'job-placement',
  about: 'Some node takes the pod of each Job, also of those that end an upgrade.',
  async run({ snapshot, objects, postInstall, settings }) {
    const jobs = ofKind([...objects.filter(componentOf), ...postInstall], 'Job');
    if (jobs.length === 0) return notApplicable('this install has no Job');
    const nodes = await snapshot.list('Node');
    if (nodes.length === 0) return skip('the cluster has no node');
    const stuck = jobs.filter(({ spec }) => !nodes.some((node) => admits(node, spec?.template.spec)));
    if (stuck.length === 0) return pass('some node takes the pod of each Job');

    const running = (await findKnative(snapshot))?.version;
    const isStepUp = running !== undefined && minorDistance(running, settings.version) > 0;
    const isDue = (job: Typed<'Job'>): boolean =>
      postInstall.includes(job) ? isStepUp : running === undefined;
    const isCertain = stuck.some(isDue) && !(await mayGrow(snapshot));
    return (isCertain ? fail : warn)(
      `no node takes the pod of the Job ${listed(stuck.map(qualified))}, so ${stuck.some(isDue) ? 'this run' : 'a later upgrade'} would wait for it in vain`,
      'Put your tolerations and nodeSelector under workloads."*", which reaches Jobs too, and see that some node matches them.',
      { evidence: nodes.map(describeNode) },
    );
  },
};

function describeNode({ metadata, spec }: Typed<'Node'>): string {
  const taints = (spec?.taints ?? []).map(
    ({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`,
  );
  return `${metadata.name} has ${taints.length > 0 ? `the taints ${taints.join(', ')}` : 'no taint'}`;
}
