#!/usr/bin/env node
/* Starts the command from this package. The package `howdah` has its own version of this file. */
import { main } from './process.js';

await main();
