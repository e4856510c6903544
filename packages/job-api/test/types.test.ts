import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';

const pathOf = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const CASES = ['inferred.ts', 'unchanged.ts', 'mistakes.ts', 'map-last.ts'];

let program: ts.Program;

beforeAll(() => {
  const root = pathOf('../../..');
  const { config } = ts.readConfigFile(`${root}/tsconfig.base.json`, ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  program = ts.createProgram(
    CASES.map((name) => pathOf(`type-cases/${name}`)),
    { ...options, noEmit: true, rootDir: root, paths: { howdah: [pathOf('../src/index.ts')] } },
  );
});

function errorsIn(name: string): string[] {
  const file = program.getSourceFile(pathOf(`type-cases/${name}`))!;
  return [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
    ...program.getDeclarationDiagnostics(file),
  ].map(({ start, messageText }) => {
    const { line } = file.getLineAndCharacterOfPosition(start!);
    return `${name}:${line + 1}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
  });
}

test("strict tsc infers the types of students' jobs", () => {
  expect(errorsIn('inferred.ts')).toEqual([]);
});

test('constants, tuples and tags do not make a type too narrow', () => {
  expect(errorsIn('unchanged.ts')).toEqual([]);
});

test('each mistake is reported on its own line', () => {
  // A @ts-expect-error that has no error below it is itself an error.
  expect(errorsIn('mistakes.ts')).toEqual([]);
});

test('in a reduce that is written above the map, each error says what to do', () => {
  const advice = expect.stringContaining('WriteMapFirstOrAnnotateThisParameter');
  expect(errorsIn('map-last.ts')).toEqual([advice, advice]);
});
