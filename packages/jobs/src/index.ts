/**
 * Example jobs. Each is an ordinary job file, which uses only what a user's job can.
 *
 * @example
 * ```ts
 * await runJob({ job: exampleFile('wordcount'), input: 'books', output: 'counts' });
 * ```
 *
 * @packageDocumentation
 */

/** What each example does. */
export const examples = {
  wordcount: 'counts each word',
  grep: 'counts each match of -D mapred.mapper.regex=PATTERN',
  sort: 'sorts lines by what comes before the first tab',
} as const;

/** The name of an example. */
export type ExampleName = keyof typeof examples;

/** Whether there is an example of that name. */
export function isExample(name: string): name is ExampleName {
  return Object.hasOwn(examples, name);
}

/** An example's job file, as built. The way there is the same from `src` and from `dist`. */
export function exampleFile(name: ExampleName): URL {
  return new URL(`../dist/examples/${name}.js`, import.meta.url);
}
