import type { Construct } from 'constructs';
import { isKind, type Manifest } from '../../core/manifest.js';
import { JOBS_FILE } from '../../releases/files/index.js';
import { Component } from '../base/component.js';
import { customize, type Customized } from '../base/customize/index.js';
import type { ComponentProps } from '../base/customize/props.js';
import { resources, RESTRICTED, SYSTEM_NAMESPACE, withoutSidecar } from '../base/model/container.js';
import { k8s } from '../base/k8s.js';
import { modelOf, sortedKeys, type Blueprint, type Part } from '../base/model/part.js';

const MIGRATED = ['services', 'configurations', 'revisions', 'routes', 'domainmappings'];

const JOBS: Blueprint = { define, files: [JOBS_FILE], select: (object) => isKind(object, 'Job') };

/**
 * The Jobs that end an upgrade to a Serving release. Each is named by the release, so that it can be
 * applied, and Kubernetes removes it ten minutes after it ends.
 */
export class PostInstallJobs extends Component {
  constructor(scope: Construct, id: string, props: ComponentProps) {
    super(scope, id, 'post-install', props, modelOf('serving', props, JOBS));
  }
}

/** The same Jobs and `others` as plain data, for an install whose output does not hold them. */
export function postInstallJobs(props: ComponentProps, others: readonly Manifest[] = []): Customized {
  const model = modelOf('serving', props, JOBS);
  return customize({ ...model, objects: [...model.objects, ...others] }, 'post-install', props);
}

function define(serving: Part): void {
  addJob(serving, 'storage-version-migration', {
    name: 'migrate',
    args: MIGRATED.map((resource) => `${resource}.serving.knative.dev`),
  });
  if (serving.release.since('1.15')) {
    addJob(serving, 'cleanup', { name: 'cleanup', env: [SYSTEM_NAMESPACE] }, 'cleanup-migration-serving');
  }
}

function addJob(serving: Part, task: string, container: k8s.Container, podApp = `${task}-serving`): void {
  const { release } = serving;
  const app = `${task}-serving`;
  const job = serving.component(`${task}-job`).labelled({ app });
  const { labels, annotations } = withoutSidecar(release);
  job.add(k8s.KubeJob, `${app}-${release.version.replaceAll('.', '-')}`, {
    spec: {
      ttlSecondsAfterFinished: 600,
      backoffLimit: 10,
      template: {
        metadata: { labels: sortedKeys({ ...job.labels, app: podApp, ...labels }), annotations },
        spec: {
          serviceAccountName: 'controller',
          restartPolicy: 'OnFailure',
          containers: [
            {
              ...container,
              image: release.image(container.name),
              resources: resources([100, 100], [1000, 1000]),
              securityContext: RESTRICTED,
            },
          ],
        },
      },
    },
  });
}
