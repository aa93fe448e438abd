// The generated classes drop each field that their schema lacks. These keep it, so that the cluster judges it.
import { ApiObject } from 'cdk8s';
import { isRecord } from '../../core/manifest.js';
import { foldSpelling } from '../../core/suggest.js';
import * as eventing from '../../imports/eventing.knative.dev.js';
import * as serving from '../../imports/serving.knative.dev.js';
import { withQuotedText } from '../base/quoting.js';

/* eslint-disable @typescript-eslint/no-explicit-any -- cdk8s's own signatures */

export class KnativeService extends serving.Service {
  static override manifest(props: serving.ServiceProps = {}): any {
    return withDropped(super.manifest(props), props);
  }
  override toJson(): any {
    return wholeObject(this, super.toJson());
  }
}

export class DomainMapping extends serving.DomainMapping {
  static override manifest(props: serving.DomainMappingProps = {}): any {
    return withDropped(super.manifest(props), props);
  }
  override toJson(): any {
    return wholeObject(this, super.toJson());
  }
}

export class Broker extends eventing.Broker {
  static override manifest(props: eventing.BrokerProps = {}): any {
    return withDropped(super.manifest(props), props);
  }
  override toJson(): any {
    return wholeObject(this, super.toJson());
  }
}

export class Trigger extends eventing.Trigger {
  static override manifest(props: eventing.TriggerProps = {}): any {
    return withDropped(super.manifest(props), props);
  }
  override toJson(): any {
    return wholeObject(this, super.toJson());
  }
}

function wholeObject(object: ApiObject, generated: unknown): object {
  return withQuotedText(withDropped(generated, ApiObject.prototype.toJson.call(object)) as object);
}

/** `generated` has each known field under its real name, such as `CACerts` for the prop `caCerts`. */
function withDropped(generated: unknown, given: unknown): unknown {
  if (Array.isArray(generated) && Array.isArray(given))
    return generated.map((item, index) => withDropped(item, given[index]));
  if (!isRecord(generated) || !isRecord(given)) return generated ?? given;
  const whole = { ...generated };
  for (const [key, value] of Object.entries(given)) {
    const isRenamed = (name: string): boolean => !(name in given) && foldSpelling(name) === foldSpelling(key);
    const name = key in generated ? key : (Object.keys(generated).find(isRenamed) ?? key);
    if (value !== undefined) whole[name] = withDropped(generated[name], value);
  }
  return whole;
}
