/*
 * Code that is not known until run time: adapters and jobs. Node refuses `import()` in a
 * `CachedScript`, and in any function that one makes. So in such a script `#late-code` means
 * `late-code.script.ts`, and the program that loads the script passes this module in.
 */

const AsyncFunction = (async () => undefined).constructor as FunctionConstructor;

/** As `import()`. */
export function importModule(specifier: string): Promise<{ readonly default?: unknown }> {
  // eslint-disable-next-line no-restricted-syntax -- This is the one place for it.
  return import(specifier);
}

/** As `new Function`, for a body that may use `await` and `import()`. */
export function compileAsync(parameter: string, body: string): unknown {
  return new AsyncFunction(parameter, body);
}
