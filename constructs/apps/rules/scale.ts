import type { Problem } from '../../../core/problem.js';
import { AUTOSCALING, HPA, KPA } from '../model/service.js';
import { autoscalerOf, KPA_ANNOTATIONS, scalingValue } from './annotations.js';
import { setKey, type Subject } from './subject.js';

export function* scaleProblems(subject: Subject): Iterable<Problem> {
  yield* boundProblems(subject);
  const autoscaler = autoscalerOf(subject);
  const path = scalingValue(subject, 'class')?.path;
  if (autoscaler === KPA) yield* kpaProblems(subject);
  else if (autoscaler === HPA) yield* hpaProblems(subject);
  else if (path && (autoscaler.endsWith('.knative.dev') || ['', 'kpa', 'hpa'].includes(autoscaler))) {
    yield { path, message: `there is no autoscaler "${autoscaler}"`, remedy: `use ${KPA} or ${HPA}` };
  }
}

function* boundProblems(subject: Subject): Iterable<Problem> {
  const { install } = subject;
  const [min, max, initial, activation] = ['min', 'max', 'initial', 'activation'].map((name) =>
    scalingValue(subject, `${name}-scale`),
  );
  const least = Number(min?.text ?? install?.value('autoscaler', 'min-scale') ?? 0);
  const most = Number(max?.text ?? install?.value('autoscaler', 'max-scale') ?? 0) || Infinity;
  const whose = (own: unknown): string => (own ? 'the' : "the install's");
  const given = min ?? max;
  if (given && least > most) {
    yield {
      path: given.path,
      message: `${whose(min)} minimum, ${least}, is above ${whose(max)} maximum, ${most}`,
      remedy: 'lower scale.min, or raise scale.max',
    };
  }
  const pods = Number(activation?.text);
  if (activation && ((min && pods < least) || (max && pods > most))) {
    const message = `${pods} is not between the minimum and the maximum`;
    yield { path: activation.path, message, remedy: 'change it, or scale.min and scale.max' };
  }
  const limit = Number(install?.value('autoscaler', 'max-scale-limit') ?? 0);
  if (max && limit > 0 && most > limit) {
    yield {
      path: max.path,
      message: `the install allows at most ${limit} pods`,
      remedy: `use 1 to ${limit}, or ${setKey('autoscaler', 'max-scale-limit', Number(max.text))}`,
    };
  }
  const allowsZero = install?.value('autoscaler', 'allow-zero-initial-scale') !== 'false';
  if (initial && Number(initial.text) === 0 && !allowsZero) {
    yield {
      path: initial.path,
      message: 'the install does not let a Revision start with no pod',
      remedy: setKey('autoscaler', 'allow-zero-initial-scale', true),
    };
  }
}

function* kpaProblems(subject: Subject): Iterable<Problem> {
  const [metric, target] = [scalingValue(subject, 'metric'), scalingValue(subject, 'target')];
  if (metric && !['concurrency', 'rps'].includes(metric.text)) {
    const message = `Knative's own autoscaler has no metric "${metric.text}"`;
    yield { path: metric.path, message, remedy: 'use scale.metric, which chooses the autoscaler too' };
  }
  const limit = subject.template.spec.containerConcurrency;
  if (target && limit && (metric?.text ?? 'concurrency') === 'concurrency' && Number(target.text) > limit) {
    const message = `Knative ignores a target above the concurrency, which is ${limit}`;
    yield { path: target.path, message, remedy: 'lower it, or raise concurrency' };
  }
}

function* hpaProblems(subject: Subject): Iterable<Problem> {
  const [metric, min] = [scalingValue(subject, 'metric'), scalingValue(subject, 'min-scale')];
  const path = metric?.path ?? scalingValue(subject, 'class')?.path ?? ['scale'];
  if (subject.install?.has('Deployment', 'autoscaler-hpa') === false) {
    const message = 'the install lacks the HPA extension, so nothing would scale this app';
    yield { path, message, remedy: 'give the Knative extensions: { hpa: true }' };
  }
  if (metric?.text === '') yield { path, message: 'the metric is empty', remedy: 'use scale.metric' };
  else if (metric && metric.text !== 'cpu' && !scalingValue(subject, 'target')) {
    yield { path, message: 'with no target, Kubernetes scales by CPU instead', remedy: 'add scale.target' };
  }
  if (metric?.text === 'cpu' && lacksCpuRequest(subject)) {
    const message = 'a container requests no CPU, so Kubernetes would never scale this app';
    yield { path, message, remedy: 'give each container resources.requests.cpu' };
  }
  if (min && Number(min.text) === 0) {
    yield {
      path: min.path,
      message: 'the HPA never scales to zero',
      remedy: 'use 1 or more, or another metric',
    };
  }
  for (const { name } of KPA_ANNOTATIONS) {
    const ignored = scalingValue(subject, name);
    const message = `the HPA ignores ${name.replace(`${AUTOSCALING}/`, '')}`;
    if (ignored)
      yield { path: ignored.path, message, remedy: 'leave it out, or scale by concurrency or rps' };
  }
}

/** A limit stands for a missing request, and so do the install's defaults. */
function lacksCpuRequest({ install, template }: Subject): boolean {
  if (!install || install.hasGuardrails) return false;
  if (['request', 'limit'].some((bound) => install.value('defaults', `revision-cpu-${bound}`))) return false;
  return template.spec.containers.some(
    ({ resources }) => !resources?.requests?.cpu && !resources?.limits?.cpu,
  );
}
