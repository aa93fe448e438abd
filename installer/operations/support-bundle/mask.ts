import { isRecord, type Manifest } from '../../../core/manifest.js';
import { REDACTED } from '../../../core/text.js';

type Fields = Record<string, unknown>;

/** Told of each literal that is masked, since logs and events may repeat it. */
export type Collect = (literal: string) => void;

/** Annotations that say how Knative and Istio treat an object. Any other may hold a copy of its spec. */
const TELLING_ANNOTATION =
  /^((autoscaling|serving|networking|queue\.sidecar\.serving|features)(\.internal)?\.knative\.dev\/|sidecar\.istio\.io\/inject$|deployment\.kubernetes\.io\/|cdk8s-knative\/shared$)/;

const SENSITIVE_NAME = /pass|secret|token|key|credential|auth|header/i;

/** Variables and headers that Knative and Istio set from names and ports, which the bundle shows anyway. */
const GENERATED_VARIABLE = /^(PORT|K_(SERVICE|CONFIGURATION|REVISION)|K-(Network|Kubelet)-Probe)$/;
const GENERATED_CONTAINER = /^(queue-proxy|istio-(proxy|init|validation))$/;

/** An object of Knative itself. Its settings are the point of a bundle, so only what looks secret goes. */
export function maskSystemObject(object: Manifest, collect: Collect): unknown {
  return rewrite(object, (key, value, parent) => {
    const isSecretVariable = key === 'value' && SENSITIVE_NAME.test(String(parent.name));
    if (isSecretVariable) return mask(value, /_NAME$/.test(String(parent.name)) ? ignore : collect);
    if (key === 'data' && isRecord(value)) {
      const settings = Object.entries(value).filter(([name]) => name !== '_example');
      return Object.fromEntries(
        settings.map(([name, text]) => [
          name,
          /password|token|credential|headers/i.test(name) ? mask(text, collect) : text,
        ]),
      );
    }
    return maskCommon(key, value);
  });
}

/** A user's object, without any literal that it passes to its containers, or that they printed. */
export function maskUserObject(object: Manifest, collect: Collect): unknown {
  return rewrite(object, (key, value, parent) => {
    const note = GENERATED_CONTAINER.test(String(parent.name)) ? ignore : collect;
    switch (key) {
      case 'env':
      case 'httpHeaders':
        return entriesOf(value).map((entry) =>
          'value' in entry
            ? {
                ...entry,
                value: mask(entry.value, GENERATED_VARIABLE.test(String(entry.name)) ? ignore : note),
              }
            : entry,
        );
      case 'args':
      case 'command':
        return Array.isArray(value) ? value.map((argument) => maskArgument(argument, note)) : REDACTED;
      case 'path':
        return typeof value === 'string' && value.includes('?')
          ? value.replace(/\?.*/s, `?${REDACTED}`)
          : undefined;
      case 'message':
        // The end of a container's own log.
        return 'exitCode' in parent ? REDACTED : undefined;
      case 'appendHeaders':
      case 'options':
        return REDACTED;
      default:
        return maskCommon(key, value);
    }
  });
}

const ignore: Collect = () => undefined;

function maskCommon(key: string, value: unknown): unknown {
  if (key === 'caBundle') return REDACTED;
  if (key !== 'annotations' || !isRecord(value)) return undefined;
  return Object.fromEntries(
    Object.entries(value).map(([name, text]) => [name, TELLING_ANNOTATION.test(name) ? text : REDACTED]),
  );
}

function mask(value: unknown, collect: Collect): string {
  if (typeof value === 'string') collect(value);
  return REDACTED;
}

function maskArgument(argument: unknown, collect: Collect): string {
  const [, value] = /^[\w-]+=(.+)$/s.exec(String(argument)) ?? [];
  if (value) collect(value);
  return mask(argument, collect);
}

function entriesOf(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

/** A copy in which `replace` has had its say on each field. Where it returns undefined, the walk goes on. */
export function rewrite(
  value: unknown,
  replace: (key: string, value: unknown, parent: Fields) => unknown,
): unknown {
  if (Array.isArray(value)) return value.map((item) => rewrite(item, replace));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => key !== 'managedFields')
      .map(([key, field]) => [key, replace(key, field, value) ?? rewrite(field, replace)]),
  );
}
