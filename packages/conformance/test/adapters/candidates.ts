/** The module of a storage in memory that has `members` in place of its own, which are `inner`'s. */
export function storageWith(members) {
  return `
    import { memory, type Storage } from 'howdah';

    export default (): Storage => {
      const inner = memory({ capacityBytes: 2 ** 24 });
      const changes = { ${members} };
      return new Proxy(inner, {
        get: (_, key) => (key in changes ? changes[key] : inner[key]?.bind?.(inner)),
      });
    };`;
}
