export { main } from '@howdah/cli';
