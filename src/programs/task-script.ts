export { openAccess, runTaskLoop } from '@howdah/runtime-node';
