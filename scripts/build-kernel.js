// Compiles the sorter's kernel to WebAssembly, and saves it as a module that any bundler can take.
// With --check it saves nothing, and fails if the saved module is not what the source gives.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import asc from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';

const PACKAGE = fileURLToPath(new URL('../packages/mr-core/', import.meta.url));
const SAVED = `${PACKAGE}src/sort/fast/kernel/binary.ts`;
/** The V8 of Node 20 inlines no WebAssembly, so every function of up to this many operations is inlined here. */
const MAX_INLINED_SIZE = 400;

async function compile() {
  let binary;
  const options =
    '-O3 --runtime stub --enable simd --importMemory --zeroFilledMemory --noAssert --use abort= --outFile kernel.wasm';
  const { error } = await asc.main(
    ['kernel/index.ts', '--baseDir', PACKAGE, ...options.split(' ')],
    {
      stderr: process.stderr,
      writeFile: (_name, contents) => void (binary = contents),
    },
  );
  if (error) throw error;
  return binary;
}

function inline(binary) {
  const module = binaryen.readBinary(binary);
  const { SIMD128, BulkMemory, BulkMemoryOpt, MutableGlobals, SignExt } = binaryen.Features;
  module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | MutableGlobals | SignExt);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setAllowInliningFunctionsWithLoops(true);
  binaryen.setFlexibleInlineMaxSize(MAX_INLINED_SIZE);
  module.optimize();
  return module.emitBinary();
}

const base64 = Buffer.from(inline(await compile())).toString('base64');
const text = `// Made by \`npm run kernel\` from packages/mr-core/kernel/. Do not edit.

/** The kernel's WebAssembly, in Base64. */
export const KERNEL_BASE64: string = \`
${base64.match(/.{1,100}/g).join('\n')}
\`;
`;

if (!parseArgs({ options: { check: { type: 'boolean' } } }).values.check) {
  writeFileSync(SAVED, text);
} else if (readFileSync(SAVED, 'utf8') !== text) {
  console.error('The saved kernel is not what its source gives. Run: npm run kernel');
  process.exitCode = 1;
}
