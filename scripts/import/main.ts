// Usage: npm run import [-- FOLDER], where FOLDER holds release files as <component>/<version>/<file>.
import { rmSync } from 'node:fs';
import { importDefinitions } from './run.js';
import { knativeDefinitions, thirdPartyDefinitions } from './sources.js';

const [folder = '../shared/upstream'] = process.argv.slice(2);
const definitions = [...knativeDefinitions(), ...thirdPartyDefinitions(folder)];

rmSync('imports', { recursive: true, force: true });
await importDefinitions(definitions, 'imports');
