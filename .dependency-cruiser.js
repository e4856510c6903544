/** What `npm run cycles` checks. An import of types counts too, since a reader has to follow it. */
export default {
  forbidden: [{ name: 'no-circular', severity: 'error', from: {}, to: { circular: true } }],
  options: {
    includeOnly: '^(packages/[^/]+/src|src|site|bench|peer|scripts)/',
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['howdah-source', 'node', 'import', 'default'],
    },
  },
};
