import { isAutoscaled, isIstioValidator } from '../../../constructs/base/gitops/controller-fields.js';
import { groupOf, isKind, type Manifest } from '../../../core/manifest.js';
import { componentOf, controlledWorkload, isDependency } from '../../../core/markers.js';
import type { Installation } from '../../../core/settings.js';

interface Fields {
  readonly jsonPointers?: readonly string[];
  readonly jqPathExpressions?: readonly string[];
  readonly managedFieldsManagers?: readonly string[];
}

const KNATIVE_WEBHOOK_FIELDS = ['rules', 'namespaceSelector', 'clientConfig.service.path'];

/** An entry for each object that has fields which a controller owns. */
export function ignoreDifferences(installation: Installation): object[] {
  return installation.objects.flatMap((object) => {
    const fields = ownedFields(object, installation);
    const { name, namespace } = object.metadata;
    return fields ? [{ group: groupOf(object), kind: object.kind, name, namespace, ...fields }] : [];
  });
}

function ownedFields(object: Manifest, { objects, settings }: Installation): Fields | undefined {
  if (isKind(object, 'MutatingWebhookConfiguration') || isKind(object, 'ValidatingWebhookConfiguration')) {
    return webhookFields(object);
  }
  if (isKind(object, 'Secret')) return { jsonPointers: ['/data'] };
  if (isKind(object, 'ClusterRole') && object.aggregationRule) return { jsonPointers: ['/rules'] };
  if (controlledWorkload(object)) return { jqPathExpressions: ['.spec.template.spec.containers[].env'] };
  if (isKind(object, 'Deployment') && isAutoscaled(object, objects))
    return { jsonPointers: ['/spec/replicas'] };
  if (isKind(object, 'CustomResourceDefinition') && object.spec.conversion?.webhook) {
    return { jsonPointers: ['/spec/conversion/webhook/clientConfig/caBundle'] };
  }
  if (isKind(object, 'ServiceAccount') && object.imagePullSecrets && settings.platform === 'openshift') {
    // OpenShift adds the secret of its own registry.
    return { jqPathExpressions: ['.imagePullSecrets[]? | select(.name | contains("-dockercfg-"))'] };
  }
  return undefined;
}

function webhookFields(configuration: Manifest): Fields {
  const fields = [
    'clientConfig.caBundle',
    ...(isDependency(componentOf(configuration)) ? [] : KNATIVE_WEBHOOK_FIELDS),
    ...(isIstioValidator(configuration) ? ['failurePolicy'] : []),
  ];
  return {
    jqPathExpressions: fields.map((field) => `.webhooks[]?.${field}`),
    // On AKS this manager edits the namespace selector of every webhook.
    managedFieldsManagers: ['admissionsenforcer'],
  };
}
