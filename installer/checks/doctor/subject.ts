import type { Typed } from '../../../core/manifest.js';
import { qualified } from '../../../core/text.js';
import { checkOf, type Rule, type Subject } from '../../addons/common/subject.js';
import { bothOf, slashName } from '../../knative/gateways.js';
import { isSelectedBy } from '../../kube/pods.js';
import type { DoctorCheck, DoctorContext } from './context.js';

/** A rule, on the live objects. */
export const live = (rule: Rule): DoctorCheck => checkOf(rule, liveSubject);

function liveSubject(context: DoctorContext): Promise<Subject> {
  const { snapshot } = context;
  return snapshot.once('subject', async () => {
    const knative = context.knativeIfAny;
    const [workloads, services, gateways] = await Promise.all([
      context.workloads(),
      context.system('Service'),
      knative ? context.gateways() : {},
    ]);
    // `gateway-endpoints` and `workloads` judge these.
    const judged = [
      ...bothOf(gateways).map(slashName),
      ...services
        .filter(({ metadata, spec }) =>
          workloads.some(
            (workload) =>
              workload.metadata.namespace === metadata.namespace && isSelectedBy(workload, spec?.selector),
          ),
        )
        .map(qualified),
    ];
    return {
      snapshot,
      knative,
      workloads,
      within: (namespace, kind) => snapshot.within(namespace, kind) as Promise<Typed<typeof kind>[]>,
      isJudgedElsewhere: (ref) => ref.kind === 'Service' && judged.includes(qualified(ref)),
    };
  });
}
