import { posix } from 'node:path';
import {
  isAutoscaled,
  isBindingWebhook,
  isIstioValidator,
  selfWrittenFields,
} from '../../../constructs/base/gitops/controller-fields.js';
import { isFilledInCluster, isUsersOwn } from '../../../constructs/base/gitops/kept.js';
import { isEmpty, valueAt } from '../../../core/field-path.js';
import {
  groupOf,
  isKind,
  isWebhookConfiguration,
  type Files,
  type Manifest,
  type WebhookConfiguration,
} from '../../../core/manifest.js';
import { controlledWorkload } from '../../../core/markers.js';
import type { Installation } from '../../../core/settings.js';
import { toYaml } from '../../../core/yaml.js';
import { GITOPS_FOLDER, type EngineSettings } from './settings.js';

interface Fields {
  readonly jsonPointers?: readonly string[];
  readonly jqPathExpressions?: readonly string[];
  readonly managedFieldsManagers?: readonly string[];
}

const API_VERSION = 'argoproj.io/v1alpha1';

/** The label of the clusters in Argo CD that belong to the fleet. */
const FLEET_LABEL = 'cdk8s-knative/fleet';

const SYNC_POLICY = {
  automated: { prune: true, selfHeal: true },
  syncOptions: [
    'RespectIgnoreDifferences=true',
    'SkipDryRunOnMissingResource=true',
    // Jobs are replaced when they are applied, and should run once.
    'ApplyOutOfSyncOnly=true',
  ],
  // A webhook can refuse a request for a moment after its pod is ready.
  retry: { limit: 10, backoff: { duration: '10s', factor: 2, maxDuration: '3m' } },
};

/** An Application for Argo CD's own cluster, and an ApplicationSet for a fleet. Neither has a finalizer that deletes. */
export function argoFiles(settings: EngineSettings, installation: Installation): Files {
  const metadata = { name: settings.name, namespace: settings.namespace };
  const spec = applicationSpec(settings, installation, { server: 'https://kubernetes.default.svc' });
  return {
    [`${GITOPS_FOLDER}/application.yaml`]: toYaml({
      apiVersion: API_VERSION,
      kind: 'Application',
      metadata,
      spec,
    }),
    [`${GITOPS_FOLDER}/application-set.yaml`]: toYaml(applicationSet(settings, installation)),
  };
}

function applicationSpec(
  settings: EngineSettings,
  installation: Installation,
  cluster: { server: string },
): object {
  return {
    project: settings.project,
    source: {
      repoURL: settings.repository,
      targetRevision: settings.revision,
      path: settings.path,
      directory: { include: '[0-9]*.yaml' },
    },
    destination: { ...cluster, namespace: installation.settings.namespace },
    syncPolicy: SYNC_POLICY,
    ignoreDifferences: ignoreDifferences(installation),
  };
}

function applicationSet(settings: EngineSettings, installation: Installation): Manifest {
  const { name, namespace } = settings;
  const parent = posix.dirname(settings.path);
  // Several configurations are synthesized side by side, one folder a cluster. A top-level folder serves them all.
  const path = parent === '.' ? settings.path : `${parent}/{{.name}}`;
  return {
    apiVersion: API_VERSION,
    kind: 'ApplicationSet',
    metadata: { name, namespace },
    spec: {
      goTemplate: true,
      goTemplateOptions: ['missingkey=error'],
      generators: [{ clusters: { selector: { matchLabels: { [FLEET_LABEL]: name } } } }],
      syncPolicy: { preserveResourcesOnDeletion: true },
      template: {
        metadata: { name: `${name}-{{.nameNormalized}}` },
        spec: applicationSpec({ ...settings, path }, installation, { server: '{{.server}}' }),
      },
    },
  };
}

/** An entry for each object that has fields which a controller owns. */
export function ignoreDifferences(installation: Installation): object[] {
  return installation.objects.flatMap((object) => {
    const fields = ownedFields(object, installation);
    const { name, namespace } = object.metadata;
    return fields ? [{ group: groupOf(object), kind: object.kind, name, namespace, ...fields }] : [];
  });
}

function ownedFields(object: Manifest, { objects, settings }: Installation): Fields | undefined {
  if (isWebhookConfiguration(object)) return webhookFields(object);
  // A user may give an empty Secret of their own its values later, when the Application has long been applied.
  if (isFilledInCluster(object) && !isUsersOwn(object)) return { jsonPointers: ['/data'] };
  if (isKind(object, 'ClusterRole') && object.aggregationRule) return { jsonPointers: ['/rules'] };
  if (controlledWorkload(object)) return { jqPathExpressions: ['.spec.template.spec.containers[].env'] };
  if (isKind(object, 'Deployment') && isAutoscaled(object, objects))
    return { jsonPointers: ['/spec/replicas'] };
  if (isKind(object, 'CustomResourceDefinition') && object.spec.conversion?.webhook) {
    if (hasOwnCa(object.spec.conversion.webhook)) return undefined;
    return { jsonPointers: ['/spec/conversion/webhook/clientConfig/caBundle'] };
  }
  if (isKind(object, 'ServiceAccount') && object.imagePullSecrets && settings.platform === 'openshift') {
    // OpenShift adds the secret of its own registry.
    return { jqPathExpressions: ['.imagePullSecrets[]? | select(.name | contains("-dockercfg-"))'] };
  }
  return undefined;
}

/** Charts write an empty CA, or one line break in base64, where an injector is to fill it in. */
function hasOwnCa({ clientConfig }: { clientConfig?: { caBundle?: string } }): boolean {
  return !['', 'Cg=='].includes(clientConfig?.caBundle ?? '');
}

function webhookFields(configuration: WebhookConfiguration): Fields {
  const { webhooks = [] } = configuration;
  const filled = webhooks.map((webhook) => [
    ...(hasOwnCa(webhook) ? [] : ['clientConfig.caBundle']),
    ...selfWrittenFields(webhook).filter(
      (field) => isBindingWebhook(webhook) || isEmpty(valueAt(webhook, field.split('.'))),
    ),
    ...(isIstioValidator(configuration) ? ['failurePolicy'] : []),
  ]);
  const expressions = webhooks.flatMap(({ name }, index) =>
    (filled[index] ?? []).map((field) =>
      filled.every((fields) => fields.includes(field))
        ? `.webhooks[]?.${field}`
        : `.webhooks[]? | select(.name == ${JSON.stringify(name)}) | .${field}`,
    ),
  );
  return {
    ...(expressions.length > 0 && { jqPathExpressions: [...new Set(expressions)] }),
    // On AKS this manager edits the namespace selector of every webhook.
    managedFieldsManagers: ['admissionsenforcer'],
  };
}
