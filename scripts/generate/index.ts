import { format, resolveConfig } from 'prettier';
import { checksPage } from './checks-page.js';
import { commandsPage } from './commands-page.js';
import { configTypes } from './config-types.js';
import { configurationPage } from './configuration-page.js';
import { editorSchema } from './editor-schema.js';
import { flowsPage } from './flows-page.js';

/** The committed files that are made from source, by path. A test fails when one is stale. */
export async function generatedFiles(): Promise<Record<string, string>> {
  return {
    'config/types.ts': await formatted('config/types.ts', configTypes()),
    'knative.schema.json': `${JSON.stringify(editorSchema(), null, 2)}\n`,
    'docs/checks.md': checksPage(),
    'docs/commands.md': commandsPage(),
    'docs/configuration.md': configurationPage(),
    'docs/flows.md': flowsPage(),
  };
}

async function formatted(filepath: string, source: string): Promise<string> {
  return format(source, { ...(await resolveConfig(filepath)), filepath });
}
