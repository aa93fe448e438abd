import { join } from 'node:path';
import { build } from 'esbuild';

/**
 * Bundles the command line. Start-up is most of a run, and a few chunks that load on demand start
 * much faster than hundreds of modules.
 */
export async function bundleCli(root, outdir, plugins = []) {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: { 'cdk8s-knative': join(root, 'cli/main.ts') },
    outdir,
    plugins,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    minifyWhitespace: true,
    minifySyntax: true,
    metafile: true,
    logLevel: 'error',
    // The CommonJS dependencies need `require` for Node's own modules.
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  });
  return Object.keys(metafile.inputs);
}
