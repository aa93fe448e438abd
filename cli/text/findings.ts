import wrapAnsi from 'wrap-ansi';
import { type Findings, couldNotRun, isFault } from '../../api/findings.js';
import type { CheckResult, CheckStatus } from '../../api/index.js';
import { listed, shortened } from '../../core/text.js';
import { Refused } from '../../core/errors.js';
import type { Progress } from '../../core/progress.js';
import { NoCluster, TimedOut } from '../../api/errors.js';
import type { CommonFlags } from '../flags/common.js';
import { paint, printJson, printResult } from '../terminal/output.js';

const WIDTH = 80;
const MOST_EVIDENCE_LINES = 5;
const LONGEST_EVIDENCE = 400;

const COLOURS = { fail: 'red', warn: 'yellow', skip: 'dim', pass: 'green' } as const;
const TALLY: Readonly<Record<CheckStatus, string>> = {
  fail: 'failed',
  warn: 'warned',
  pass: 'passed',
  skip: 'skipped',
};

export interface FindingsOptions {
  /** Shows the checks that passed or were skipped too. */
  readonly all?: boolean;
  /** Leaves out, even so, the checks that do not concern this install. */
  readonly onlyApplicable?: boolean;
  /** Where the text will go, which decides on colour. Default: stdout. */
  readonly stream?: NodeJS.WriteStream;
}

/** Prints the results, and sets exit code 1 when one has failed. */
export function printFindings(findings: Findings, flags: CommonFlags, all?: boolean): void {
  const { checks } = findings;
  printResult(flags, findings, () => formatFindings(checks, { all, onlyApplicable: !flags.verbose }));
  if (checks.some(({ status }) => status === 'fail')) process.exitCode = 1;
}

/** Shows the results among the progress, if one is a fault. */
export function showFaults(checks: readonly CheckResult[], progress: Progress, margin = ''): void {
  if (checks.some(isFault))
    progress.info(margin + formatFindings(checks, { stream: process.stderr }) + margin);
}

/** Throws `error`, with the checks that it carries: as JSON on stdout, and a diagnosis in its message. */
export function throwWithChecks(error: unknown, { output }: CommonFlags): never {
  if (error instanceof NoCluster && output === 'json') printJson({ checks: error.checks });
  if (!(error instanceof TimedOut)) throw error;
  const { version, notReady, checks } = error;
  if (output === 'json') printJson({ version, ready: false, notReady, checks });
  if (!checks.some(isFault)) throw error;
  const diagnosis = formatFindings(checks, { stream: process.stderr });
  throw new Refused(`${error.message}\n\nDiagnosis:\n${diagnosis}\n`, error.remedy);
}

/** The results of `check` or `doctor` for people, in 80 columns: causes first, each with its symptoms. */
export function formatFindings(results: readonly CheckResult[], options: FindingsOptions = {}): string {
  const { all, onlyApplicable, stream } = options;
  const withStatus = (status: CheckStatus): CheckResult[] =>
    results.filter((result) => result.status === status);
  const isRoot = ({ causedBy }: CheckResult): boolean => !results.some(({ id }) => id === causedBy);
  const faults = [...withStatus('fail'), ...withStatus('warn')]
    .filter(isRoot)
    .map((root) => [root, ...results.filter(({ causedBy }) => causedBy === root.id)])
    .map((group) => group.map((result, index) => formatResult(result, index > 0, stream)).join('\n'));
  const skipped = withStatus('skip').filter(({ applies = true }) => applies || !onlyApplicable);
  const others = all ? [...withStatus('pass'), ...skipped] : unread(withStatus('skip'));
  const tally = (Object.keys(TALLY) as CheckStatus[])
    .filter((status) => status === 'fail' || withStatus(status).length > 0)
    .map((status) => `${withStatus(status).length} ${TALLY[status]}`);
  return [...faults, others.map((result) => formatResult(result, false, stream)).join('\n'), tally.join(', ')]
    .filter(Boolean)
    .join('\n\n');
}

/** The checks that the cluster kept from running, which a short report must not hide. One entry a reason. */
function unread(skipped: readonly CheckResult[]): CheckResult[] {
  const barred = skipped.filter(couldNotRun);
  const byReason = new Map(barred.map((result) => [result.message, result]));
  return [...byReason.values()].map((result) => ({
    ...result,
    id: listed(barred.filter(({ message }) => message === result.message).map(({ id }) => id)),
  }));
}

function formatResult(result: CheckResult, isSymptom: boolean, stream?: NodeJS.WriteStream): string {
  const { id, status, message, remedy, evidence = [] } = result;
  const label = paint(COLOURS[status], isFault(result) ? status.toUpperCase() : status, stream);
  const margin = ' '.repeat(isSymptom ? 8 : 6);
  // Whoever grants rights needs the whole list.
  const shown = evidence.slice(0, id === 'rights' ? undefined : MOST_EVIDENCE_LINES);
  if (evidence.length > shown.length) shown.push(`... (-o json lists all ${evidence.length})`);
  return [
    isSymptom
      ? hanging(margin.slice(2), margin, `Symptom: ${id}: ${message}`)
      : hanging(`${label}  `, margin, `${id}: ${message}`),
    ...shown.map((line) => hanging(`${margin}> `, `${margin}  `, shortened(line, LONGEST_EVIDENCE))),
    ...(isFault(result) && !isSymptom ? [hanging(margin, margin, `Remedy: ${remedy}`)] : []),
  ].join('\n');
}

/** A paragraph that starts with `lead`, and whose further lines start with `margin`. */
function hanging(lead: string, margin: string, text: string): string {
  return lead + wrapAnsi(text, WIDTH - margin.length, { hard: true }).replaceAll('\n', `\n${margin}`);
}
