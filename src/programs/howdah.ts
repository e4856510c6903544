#!/usr/bin/env node
/* The command, as the package `howdah` starts it. */
import type * as Command from './command-script.js';
import { loadScript } from './load-script.js';

const [{ main }, keepCode] = loadScript<typeof Command>(import.meta.filename, 'command/script.js');
await main(keepCode);
