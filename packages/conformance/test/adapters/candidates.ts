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

/** The module of a transport in one process that runs `statements` before its third `connect`. */
export function transportThat(statements) {
  return `
    import { inproc } from 'howdah';

    export default () => {
      const inner = inproc();
      let connects = 0;
      return {
        reach: 'process',
        listen: (accept, address) => inner.listen(accept, address),
        async connect(address) {
          if (++connects === 3) { ${statements} }
          return inner.connect(address);
        },
      };
    };`;
}
