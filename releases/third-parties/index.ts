import { CERT_MANAGER } from './cert-manager.js';
import { CONTOUR } from './contour.js';
import type { ThirdPartyDescriptor } from './descriptor.js';
import { EVENTING } from './eventing.js';
import { ISTIO } from './istio.js';

const DESCRIPTORS = [ISTIO, CONTOUR, CERT_MANAGER, EVENTING] as const;

export type ThirdPartyName = (typeof DESCRIPTORS)[number]['name'];
export type ThirdPartyProp = (typeof DESCRIPTORS)[number]['prop'];

export interface ThirdParty extends ThirdPartyDescriptor {
  readonly name: ThirdPartyName;
  readonly prop: ThirdPartyProp;
}

export const THIRD_PARTIES: readonly ThirdParty[] = DESCRIPTORS;

/** All but Eventing, which is a part of Knative: the software that Knative needs, and that others may use too. */
export const DEPENDENCIES = THIRD_PARTIES.filter((party) => party !== EVENTING);

export function thirdPartyNamed(name: ThirdPartyName): ThirdParty;
export function thirdPartyNamed(name: string | undefined): ThirdParty | undefined;
export function thirdPartyNamed(name: string | undefined): ThirdParty | undefined {
  return THIRD_PARTIES.find((thirdParty) => thirdParty.name === name);
}
