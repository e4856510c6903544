#!/usr/bin/env node
/* The command, straight from this package. The package `howdah` has a starter of its own. */
import { main } from './process.js';

await main();
