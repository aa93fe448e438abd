import type { Problem } from '../../../core/problem.js';
import type { Install } from '../model/install.js';
import type { DescribedRevision, WrittenRevision } from '../model/revisions.js';
import { derivedAnnotations, type ServiceManifest } from '../model/service.js';
import { tagHost } from '../model/url.js';
import { podMetadataProblems, serviceMetadataProblems } from './annotations.js';
import { containerProblems } from './containers.js';
import { featureProblems } from './features.js';
import { descriptionProblems } from './revisions.js';
import { scaleProblems } from './scale.js';
import { setKey, type Subject } from './subject.js';

const LABEL = /^[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?$/;
const A_LABEL = 'at most 63 lower-case letters, digits and "-", starting with a letter';

const REVISION_RULES = [
  containerProblems,
  requestProblems,
  podMetadataProblems,
  scaleProblems,
  tolerationProblems,
  featureProblems,
];

/** What Knative would refuse, warn of or ignore in a Service, or in the earlier Revisions that it describes. */
export function appProblems(
  service: ServiceManifest,
  current: WrittenRevision,
  described: readonly DescribedRevision[],
  install: Install | undefined,
): Problem[] {
  const ofRevision = ({ props, template, writer }: WrittenRevision): Problem[] => {
    const subject = { service, template, derived: derivedAnnotations(props), install };
    const setTwice = subject.derived
      .filter(({ key }) => key in (props.podMetadata?.annotations ?? {}))
      .map(({ key, path }) => ({
        path: ['podMetadata', 'annotations', key],
        message: `${path.join('.')} sets it too`,
        remedy: 'keep one of the two',
      }));
    return [...writer.problems, ...setTwice, ...REVISION_RULES.flatMap((rule) => [...rule(subject)])];
  };
  const subject = { service, template: current.template, derived: [], install };
  return [
    ...nameProblems(subject),
    ...serviceMetadataProblems(subject),
    ...ofRevision(current),
    ...trafficProblems(subject),
    ...descriptionProblems(service, described),
    ...described.flatMap((earlier) =>
      ofRevision(earlier).map((problem) => ({ ...problem, path: [...earlier.path, ...problem.path] })),
    ),
  ];
}

function* nameProblems({ service, template }: Subject): Iterable<Problem> {
  const { name } = service.metadata;
  const revision = template.metadata?.name;
  if (!LABEL.test(name)) {
    yield {
      path: ['metadata', 'name'],
      message: `"${name}" cannot name a Service`,
      remedy: `write ${A_LABEL}`,
    };
  } else if (revision && !(LABEL.test(revision) && revision.startsWith(`${name}-`))) {
    const remedy = `in all, write "${name}-" and ${A_LABEL}`;
    yield { path: ['revision'], message: `"${revision}" cannot name a Revision`, remedy };
  }
}

function* requestProblems({ template: { spec }, install }: Subject): Iterable<Problem> {
  const limits = [
    [['concurrency'], spec.containerConcurrency, 'container-concurrency-max-limit'],
    [['timeouts', 'request'], spec.timeoutSeconds, 'max-revision-timeout-seconds'],
  ] as const;
  for (const [path, value = 0, key] of limits) {
    const limit = Number(install?.value('defaults', key) ?? Infinity);
    const remedy = `lower it, or ${setKey('defaults', key, value)}`;
    if (value > limit) yield { path, message: `the install allows at most ${limit}`, remedy };
  }
  if (
    spec.containerConcurrency === 0 &&
    install?.value('defaults', 'allow-container-concurrency-zero') === 'false'
  ) {
    const remedy = `use 1 or more, or ${setKey('defaults', 'allow-container-concurrency-zero', true)}`;
    yield { path: ['concurrency'], message: 'the install demands a limit', remedy };
  }
  const whole =
    spec.timeoutSeconds || Number(install?.value('defaults', 'revision-timeout-seconds') ?? Infinity);
  for (const name of ['responseStart', 'idle'] as const) {
    if ((spec[`${name}TimeoutSeconds`] ?? 0) <= whole) continue;
    const message = `it has no effect, as the whole request ends after ${whole} seconds`;
    yield { path: ['timeouts', name], message, remedy: 'lower it, or raise timeouts.request' };
  }
}

function* trafficProblems({ service, install }: Subject): Iterable<Problem> {
  const { traffic = [] } = service.spec;
  const sum = traffic.reduce((total, { percent = 0 }) => total + percent, 0);
  if (traffic.length > 0 && sum !== 100) {
    yield { path: ['traffic'], message: `the shares sum to ${sum}`, remedy: 'make them sum to 100' };
  }
  for (const [index, { tag, revisionName = '' }] of traffic.entries()) {
    if (revisionName.length > 63) {
      const message = `no Revision can have a name as long as "${revisionName}"`;
      yield { path: ['traffic', index, 'revision'], message, remedy: 'name one that exists' };
    }
    if (!tag) continue;
    const path = ['traffic', index, 'tag'];
    const host = tagHost(service.metadata.name, tag, install) ?? '';
    if (!LABEL.test(tag)) {
      yield { path, message: `"${tag}" cannot be a tag`, remedy: `write ${A_LABEL}` };
    } else if (traffic.findIndex((other) => other.tag === tag) < index) {
      yield { path, message: `"${tag}" is used twice`, remedy: 'give each target its own tag' };
    } else if (host.length > 63) {
      yield {
        path,
        message: `the host name ${host} is over 63 characters`,
        remedy: 'shorten the tag or the name',
      };
    }
  }
}

/** The webhook takes these, and Kubernetes then refuses the Deployment. */
function* tolerationProblems({ template }: Subject): Iterable<Problem> {
  for (const [index, toleration] of (template.spec.tolerations ?? []).entries()) {
    const path = ['tolerations', index];
    if (toleration.operator === 'Exists' ? toleration.value : !toleration.key) {
      yield { path, message: 'Exists takes no value, and Equal needs a key', remedy: 'change the operator' };
    }
    if (toleration.tolerationSeconds !== undefined && toleration.effect !== 'NoExecute') {
      yield { path, message: 'tolerationSeconds is for one effect only', remedy: "add effect: 'NoExecute'" };
    }
  }
}
