import { DOCTOR_CHECKS } from '../../installer/checks/doctor/index.js';
import { PREFLIGHT_CHECKS } from '../../installer/checks/preflight/index.js';

function tableOf(checks: readonly { id: string; about: string }[]): string {
  const rows = checks.map(({ id, about }) => `| \`${id}\` | ${about} |`);
  return ['| Id | Passes when |', '| --- | --- |', ...rows].join('\n');
}

/** The text of docs/checks.md. */
export function checksPage(): string {
  return `<!-- Made by \`npm run generate\` from installer/checks/. -->

# Checks

Each check has a stable id, and ends in one of four ways. [Troubleshooting](troubleshooting.md) shows how to read them.

| Status | Meaning |
| --- | --- |
| \`fail\` | It does not work, or certainly will not. The command exits 1, and \`apply\` does not start. |
| \`warn\` | It may cause trouble, \`apply\` mends it by itself, or the check broke off. |
| \`pass\` | The check saw that it is right. |
| \`skip\` | The check does not apply, is waived, or lacks rights or evidence. The message says which. |

## Before an install: \`check\`

\`apply\` runs these first. \`--skip-check ID\` waives one.

${tableOf(PREFLIGHT_CHECKS)}

## On a live install: \`doctor\`

${tableOf(DOCTOR_CHECKS)}
`;
}
