import { orError } from '../../../core/errors.js';
import { groupOf, type ObjectRef } from '../../../core/manifest.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { accountsIn, type Reference } from '../../addons/common/references.js';
import { faultOf, knativeOf, MISSING, type Rule, type Subject } from '../../addons/common/subject.js';
import { ADD_ONS } from '../../addons/index.js';
import { fail, notApplicable, pass, warn, type Outcome } from '../../engine/check.js';
import { ApiError } from '../../kube/api-error.js';
import { servingReferences } from './serving-references.js';

const isIssuer = ({ to }: Reference): boolean => to.kind.endsWith('Issuer');

export const references: Rule = {
  id: 'references',
  about:
    "What Knative's ConfigMaps, workloads and Certificates name is there: issuers, Secrets, ConfigMaps, Istio's Gateways, Services and classes.",
  run: async (subject) => judge(subject, await referencesOf(subject)),
};

/** Before an apply the issuers are a check of their own, so that they can be waived alone. */
export const issuerReferences: Rule = {
  id: 'cluster-issuer',
  about: 'Each issuer that Knative or a Certificate will ask exists and is Ready, or comes with the install.',
  async run(subject) {
    const issuers = (await referencesOf(subject)).filter(isIssuer);
    return issuers.length > 0 ? judge(subject, issuers) : notApplicable('this install asks no issuer');
  },
};

export const otherReferences: Rule = {
  id: references.id,
  about:
    "What else Knative's ConfigMaps and workloads name is there: Secrets, ConfigMaps, Istio's Gateways, Services and classes.",
  run: async (subject) =>
    judge(
      subject,
      (await referencesOf(subject)).filter((one) => !isIssuer(one)),
    ),
};

async function referencesOf(subject: Subject): Promise<Reference[]> {
  const knative = knativeOf(subject);
  const [configMaps, accounts, ofAddOns] = await Promise.all([
    subject.within(knative.namespace, 'ConfigMap'),
    accountsIn(subject, knative.namespace),
    Promise.all(ADD_ONS.flatMap((addOn) => addOn.objectReferences?.(subject) ?? [])),
  ]);
  return [...servingReferences({ knative, configMaps, accounts }), ...ofAddOns.flat()].filter(
    ({ to }) => !subject.isJudgedElsewhere(to),
  );
}

async function judge(subject: Subject, all: readonly Reference[]): Promise<Outcome> {
  const results = await Promise.all(
    all.map(async (reference) => {
      const { to } = reference;
      const fault = await orError(ApiError, faultOf(subject, to));
      const target = `${to.kind} ${to.metadata.namespace ? qualified(to) : to.metadata.name}`;
      return { ...reference, target, fault, isFatal: fault === MISSING && (await isNeededNow(subject, to)) };
    }),
  );
  const broken = results.flatMap(({ fault, ...rest }) =>
    typeof fault === 'string' ? { ...rest, fault } : [],
  );
  if (broken.length === 0) {
    const unread = results.filter(({ fault }) => fault);
    // The right to ask for a Secret would show its data, so the least roles lack it.
    const barred = unread.find(({ to }) => to.kind !== 'Secret')?.fault;
    if (barred instanceof ApiError) throw barred;
    const gap =
      unread.length > 0 ? `; you may not look for ${counted(unread.length, 'Secret')} beside those` : '';
    return pass(`none of ${counted(all.length - unread.length, 'reference')} is broken${gap}`);
  }
  const remedies = broken.map(
    ({ remedy }) =>
      remedy ??
      `Create or mend each, or correct the name where it is set.${subject.planned ? '' : ' `cdk8s-knative apply` restores what it installed.'}`,
  );
  return (broken.some(({ isFatal }) => isFatal) ? fail : warn)(
    `Knative's configuration names what is missing or not Ready: ${listed(broken.map(({ target }) => target))}`,
    [...new Set(remedies)].join(' '),
    { evidence: broken.map(({ from, target, fault }) => `${from}: ${target} ${fault}`) },
  );
}

/** No request passes without its Gateway, no certificate comes without its issuer, and no pod is made without its class. */
async function isNeededNow({ snapshot, planned }: Subject, ref: ObjectRef): Promise<boolean> {
  if (ref.kind === 'PriorityClass') return planned !== undefined;
  if (!/^Gateway$|Issuer$/.test(ref.kind)) return false;
  // The user can create one of their own only after this install has brought its kind.
  const isKnativesDefault = /^(knative-|\(none\)$)/.test(ref.metadata.name);
  return !planned || isKnativesDefault || snapshot.serves(groupOf(ref));
}
