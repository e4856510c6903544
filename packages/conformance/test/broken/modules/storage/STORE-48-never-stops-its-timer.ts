import { memory } from '@howdah/storage-memory';

export default function withTimer() {
  setInterval(() => undefined, 1000);
  return memory();
}
