/* The program that ends the processes of a TaskTracker that has died. `watchTree` arranges its start. */
import { killTree } from './processes/process-tree.js';

killTree({ mark: process.argv[2]! });
