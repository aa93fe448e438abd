// The generated classes drop each field that their schema lacks. These keep it, so that the cluster judges it.
import { ApiObject } from 'cdk8s';
import { isRecord } from '../../core/manifest.js';
import { foldSpelling } from '../../core/suggest.js';
import * as eventing from '../../imports/eventing.knative.dev.js';
import * as serving from '../../imports/serving.knative.dev.js';
import type { ObjectClass } from '../base/api-object.js';
import { withQuotedText } from '../base/quoting.js';

export class KnativeService extends keepingFields(serving.Service) {}
export class DomainMapping extends keepingFields(serving.DomainMapping) {}
export class Broker extends keepingFields(eventing.Broker) {}
export class Trigger extends keepingFields(eventing.Trigger) {}

function keepingFields<Class extends ObjectClass>(generated: Class): Class {
  return class extends (generated as ObjectClass) {
    static override manifest(props: never): unknown {
      return withDropped(generated.manifest(props), props);
    }

    override toJson(): unknown {
      return withQuotedText(withDropped(super.toJson(), ApiObject.prototype.toJson.call(this)) as object);
    }
  } as Class;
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
