import { structuredPatch } from 'diff';
import { nameOf } from '../../core/manifest.js';
import {
  COMPONENT_LABEL,
  isBookkeeping,
  MANAGED_BY_LABEL,
  MANAGER,
  PHASE_LABEL,
} from '../../core/markers.js';
import { toYaml } from '../../core/yaml.js';
import { counted, listed } from '../../core/text.js';
import type { ChangeReport, ReportedChange, ReportedField } from '../../api/index.js';
import { paint } from '../terminal/output.js';

const ACTIONS = {
  create: { sign: '+', colour: 'green', done: 'created' },
  update: { sign: '~', colour: 'yellow', done: 'updated' },
  replace: { sign: '~', colour: 'yellow', done: 'replaced' },
  prune: { sign: '-', colour: 'red', done: 'pruned' },
  release: { sign: '=', colour: 'cyan', done: 'released' },
} as const;

const MOST_LINES = 40;
const MARKERS = [COMPONENT_LABEL, PHASE_LABEL];

/** The output of `diff`: each object, and each field of it that changes. */
export function formatChanges(report: ChangeReport): string {
  if (!report.changed) return [...describeLeft(report), 'No changes.'].join('\n');
  const summary = [...describeEffects(report), `Plan: ${summarize(report, 'planned')}.`];
  const changes = report.changes.flatMap(formatChange);
  return [
    ...changes,
    ...countRoutine(report),
    ...listLeftAlone(report),
    ...describeLeft(report),
    '',
    ...summary,
  ]
    .join('\n')
    .trimStart();
}

export function describeLeft({ left }: ChangeReport): string[] {
  if (left.length === 0) return [];
  const heading = '= no longer in the folder, and still in the cluster; `apply --prune` deletes them';
  return [paint('cyan', heading), ...left.map((object) => `    ${nameOf(object)}`)];
}

/** An adoption makes these changes to nearly every object, and none of them changes what Knative does. */
function routineOf({ path, before, after, conflictsWith }: ReportedField): string | undefined {
  if (conflictsWith) return undefined;
  const [, section, key = ''] = /^metadata\.(labels|annotations)(?:\.|\[")(.*?)(?:"\])?$/.exec(path) ?? [];
  const isMarker =
    key === MANAGED_BY_LABEL ? after === MANAGER : before === undefined && MARKERS.includes(key);
  if (section === 'labels' && isMarker) return 'get our labels';
  if (after !== undefined) return undefined;
  if (path === 'data._example' || key === 'knative.dev/example-checksum') return 'lose the _example text';
  return isBookkeeping(key) ? "lose their installer's marks" : undefined;
}

function countRoutine({ changes }: ChangeReport): string[] {
  const counts = new Map<string, number>();
  for (const { fields } of changes) {
    for (const routine of new Set(fields.flatMap((field) => routineOf(field) ?? [])))
      counts.set(routine, (counts.get(routine) ?? 0) + 1);
  }
  if (counts.size === 0) return [];
  const parts = [...counts].map(([routine, count]) => `    objects that ${routine}: ${count}`);
  return [paint('yellow', '~ only counted here; -o json has them all'), ...parts];
}

function listLeftAlone({ changes }: ChangeReport): string[] {
  const paths = new Set(changes.flatMap(({ leftAlone = [] }) => leftAlone));
  const lines = [...paths].map((path) => {
    const holders = changes.filter(({ leftAlone }) => leftAlone?.includes(path)).map(nameOfChange);
    return `    ${path} of ${holders.length > 2 ? counted(holders.length, 'object') : listed(holders)}`;
  });
  if (lines.length === 0) return [];
  return [paint('cyan', '= left as they are, since the configuration does not name them'), ...lines];
}

function nameOfChange({ apiVersion, kind, name, namespace }: ReportedChange): string {
  return nameOf({ apiVersion, kind, metadata: { name, namespace } });
}

/** `3 to create, 1 to prune`, or `3 created, 1 pruned`. */
export function summarize({ changes }: ChangeReport, tense: 'planned' | 'done'): string {
  const counts = Object.entries(ACTIONS).flatMap(([action, { done }]) => {
    const count = changes.filter((change) => change.action === action).length;
    return count === 0 ? [] : [`${count} ${tense === 'done' ? done : `to ${action}`}`];
  });
  return counts.join(', ') || 'no changes';
}

export function describeEffects({ restarts, userPodsRestartFor, takeover }: ChangeReport): string[] {
  const lines = [
    ...(takeover ? [`Before any object changes, --adopt-from ${takeover.from} takes these steps:`] : []),
    ...(takeover?.steps ?? []).map((step, index) => `  ${index + 1}. ${step}.`),
    ...restarts.map(({ namespace, name, reason }) => `Restarts Deployment ${namespace}/${name}: ${reason}.`),
  ];
  if (userPodsRestartFor.length === 0) return lines;
  return [
    ...lines,
    `This restarts every user pod of every Knative Service, for ${userPodsRestartFor.join(', ')}.`,
  ];
}

function formatChange(change: ReportedChange): string[] {
  const { action, kind, reason } = change;
  const fields = change.fields.filter((field) => !routineOf(field));
  if (action === 'update' && !reason && fields.length === 0 && change.fields.length > 0) return [];
  const { sign, colour } = ACTIONS[action];
  const heading = `${sign} ${action} ${nameOfChange(change)}`;
  const texts = kind === 'CustomResourceDefinition' ? fields.filter(isHelpText) : [];
  return [
    paint(colour, heading) + (reason ? ` (${reason})` : ''),
    ...fields.filter((field) => !texts.includes(field)).flatMap(formatField),
    ...(texts.length > 0
      ? [`    ${counted(texts.length, 'description')} in its schema; -o json has them all`]
      : []),
  ];
}

/** An adoption rewrites hundreds of these, which would bury the changes that matter. */
function isHelpText({ path, before, after, conflictsWith }: ReportedField): boolean {
  const isText = [before, after].every((value) => value === undefined || typeof value === 'string');
  return isText && !conflictsWith && /\.openAPIV3Schema\b.*(?<!\.default)\.description$/.test(path);
}

function formatField({ path, before, after, conflictsWith }: ReportedField): string[] {
  const conflict = conflictsWith ? paint('red', ` (conflict: set by ${conflictsWith.join(' and ')})`) : '';
  const lines = changedLines(before, after);
  const shown = lines
    .slice(0, MOST_LINES)
    .map((line) => paint(line.startsWith('-') ? 'red' : line.startsWith('+') ? 'green' : 'dim', line));
  if (lines.length > MOST_LINES)
    shown.push(`  ... ${lines.length - MOST_LINES} more lines; -o json has them all`);
  return [`    ${path}${conflict}`, ...shown.map((line) => `      ${line}`)];
}

function changedLines(before: unknown, after: unknown): string[] {
  const [old, next] = [textOf(before), textOf(after)];
  // Two different values look the same once masked, so mark the change.
  if (old === next) return [`- ${old.trimEnd()}`, `+ ${next.trimEnd()}`];
  const { hunks } = structuredPatch('', '', old, next, '', '', { context: 2 });
  return hunks.flatMap(({ lines }, index) => [
    ...(index > 0 ? ['  ...'] : []),
    ...lines.map((line) => `${line[0]} ${line.slice(1)}`),
  ]);
}

function textOf(value: unknown): string {
  return value === undefined ? '' : toYaml(value);
}
