import { structuredPatch } from 'diff';
import { nameOf } from '../../core/manifest.js';
import { toYaml } from '../../core/yaml.js';
import { counted } from '../../core/text.js';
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

/** The output of `diff`: each object, and each field of it that changes. */
export function formatChanges(report: ChangeReport): string {
  if (!report.changed) return 'No changes.';
  const summary = [...describeEffects(report), `Plan: ${summarize(report, 'planned')}.`];
  return [...report.changes.flatMap(formatChange), '', ...summary].join('\n').trimStart();
}

/** `3 to create, 1 to prune`, or `3 created, 1 pruned`. */
export function summarize({ changes }: ChangeReport, tense: 'planned' | 'done'): string {
  const counts = Object.entries(ACTIONS).flatMap(([action, { done }]) => {
    const count = changes.filter((change) => change.action === action).length;
    return count === 0 ? [] : [`${count} ${tense === 'done' ? done : `to ${action}`}`];
  });
  return counts.join(', ') || 'no changes';
}

export function describeEffects({ restarts, userPodsRestartFor }: ChangeReport): string[] {
  const lines = restarts.map(
    ({ namespace, name, reason }) => `Restarts Deployment ${namespace}/${name}: ${reason}.`,
  );
  if (userPodsRestartFor.length === 0) return lines;
  return [
    ...lines,
    `This restarts every user pod of every Knative Service, for ${userPodsRestartFor.join(', ')}.`,
  ];
}

function formatChange({
  action,
  apiVersion,
  kind,
  namespace,
  name,
  reason,
  fields,
}: ReportedChange): string[] {
  const { sign, colour } = ACTIONS[action];
  const heading = `${sign} ${action} ${nameOf({ apiVersion, kind, metadata: { name, namespace } })}`;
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
  // Two masked values read alike.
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
