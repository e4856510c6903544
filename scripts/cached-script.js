// What makes a bundle fit for `CachedScript`. `src/programs/load-script.ts` is the other half.

/** tsup's options for a bundle that is one function, which returns the bundle's exports. */
export const asFunction = {
  format: 'cjs',
  splitting: false,
  outExtension: () => ({ js: '.js' }),
  banner: { js: '(function (require, __url, __lateCode) { "use strict"; const module = {};' },
  footer: { js: 'return module.exports; })' },
  define: { 'import.meta.url': '__url' },
  plugins: [{ name: 'ascii', renderChunk: (code) => ({ code: inAscii(code) }) }],
};

/** An esbuild plugin that leaves the only `import()` to the one module that is handed in. */
export const lateCodeHandedIn = {
  name: 'late-code-handed-in',
  setup(build) {
    build.initialOptions.supported = { 'dynamic-import': false };
    build.onLoad({ filter: /loader\/src\/late-code\.ts$/ }, () => ({
      contents: 'export const { importModule, compileAsync } = __lateCode;',
    }));
  },
};

/** esbuild escapes strings and names, but not comments and regular expressions. */
function inAscii(code) {
  return code.replace(
    /[^\0-\x7f]/g,
    (unit) => `\\u${unit.charCodeAt().toString(16).padStart(4, 0)}`,
  );
}
