import type { Construct } from 'constructs';
import type { KnativeConfig } from '../../config/types.js';
import type { Manifest } from '../../core/manifest.js';
import { networkOf } from '../../core/network.js';
import type { Problem } from '../../core/problem.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { MISNAMING_RELEASES } from '../../releases/minors.js';
import type { PodGroup } from '../../releases/network.js';
import { finishedObjects } from '../base/api-object.js';
import { Component } from '../base/component.js';
import type { Feature, InstallContext } from '../base/feature.js';
import { alertRules } from './alerts.js';
import { dashboard } from './dashboard.js';
import { monitoringKeys, tracingProblems } from './keys.js';
import { metricNames } from './metrics.js';
import { isMonitored, MONITORING_API, podMonitors } from './monitors.js';

/** Monitors, alerts and the dashboard, for the components that `scope` has so far. */
export class Monitoring extends Component {
  constructor(scope: Construct, id: string, { config, settings, props }: InstallContext) {
    const { prometheus, dashboards } = config.monitoring ?? {};
    const { labels } = typeof prometheus === 'object' ? prometheus : {};
    const groups = networkOf(settings, finishedObjects(scope)).groups.filter(isMonitored);
    const rules: Manifest = {
      apiVersion: MONITORING_API,
      kind: 'PrometheusRule',
      metadata: { name: 'knative', namespace: settings.namespace },
      spec: { groups: [{ name: 'knative', rules: alertRules(groups, metricNames(settings.version)) }] },
    };
    const selected = [...podMonitors(groups, settings), rules].map((object) => ({
      ...object,
      metadata: { ...object.metadata, labels: { ...labels } },
    }));
    super(scope, id, 'monitoring', props, {
      objects: [...selected, ...(dashboards ? [dashboardConfigMap(groups, settings)] : [])],
    });
  }
}

function dashboardConfigMap(groups: readonly PodGroup[], { namespace, version }: ResolvedSettings): Manifest {
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'knative-dashboard', namespace, labels: { grafana_dashboard: '1' } },
    data: { 'knative-serving.json': `${JSON.stringify(dashboard(groups, metricNames(version)), null, 2)}\n` },
  };
}

export const monitoring: Feature = {
  rules: [prometheusProblems, tracingProblems],
  derivedKeys: monitoringKeys,
  add(scope, context) {
    if (context.config.monitoring?.prometheus) new Monitoring(scope, 'monitoring', context);
  },
};

function* prometheusProblems(config: KnativeConfig, { version }: ResolvedSettings): Iterable<Problem> {
  const { prometheus, dashboards } = config.monitoring ?? {};
  if (dashboards && !prometheus) {
    yield {
      path: ['monitoring', 'dashboards'],
      message: 'the dashboard shows what our monitors scrape, and they are off',
      remedy: 'add "prometheus: true"',
    };
  }
  if (prometheus && MISNAMING_RELEASES.includes(version)) {
    yield {
      path: ['monitoring', 'prometheus'],
      message: `Knative ${version} gives its metrics wrong names, so the alerts would never fire`,
      remedy: 'use "version: 1.19", its newest patch',
    };
  }
}
