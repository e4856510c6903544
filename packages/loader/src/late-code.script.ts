/* What `#late-code` means inside a cached script. The program that loads the script passes it in. */
import type * as LateCode from './late-code.js';

declare const __lateCode: typeof LateCode;

/** The functions of `late-code.ts`, made outside the script. */
export const { importModule, compileAsync } = __lateCode;
