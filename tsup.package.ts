import { defineConfig } from 'tsup';

/** How each workspace is built. Its `build` script names the entry points; `tsc` writes its types. */
export default defineConfig({
  format: 'esm',
  target: 'node20',
  sourcemap: true,
  clean: true,
  silent: true,
  removeNodeProtocol: false,
  // Subpath imports are resolved where the package runs, so that Node and browsers each get theirs.
  external: [/^#/],
});
