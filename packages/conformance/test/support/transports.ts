/* Ways to make a broken transport out of a correct one. */
import { HowdahError } from '@howdah/contracts';
import { inproc } from '@howdah/transport-inproc';
import { wrap } from './wrap.js';

/** A transport with some of its members replaced. */
export const transport =
  (change, make = inproc) =>
  () => {
    const inner = make();
    return wrap(inner, change(inner));
  };

/** A transport with some members of each listener replaced. */
export const listeners = (change) =>
  transport((inner) => ({
    async listen(accept, address) {
      const listener = await inner.listen(accept, address);
      return wrap(listener, change(listener, inner));
    },
  }));

/** A transport with some members of each connection replaced. They all get one `shared` object. */
export const connections = (change, make = inproc) =>
  transport((inner) => {
    const shared = {};
    const broken = (end) => wrap(end, change(end, shared));
    return {
      listen: (accept, address) => inner.listen((far) => accept(broken(far)), address),
      connect: async (address) => broken(await inner.connect(address)),
    };
  }, make);

export const never = () => new Promise(() => undefined);
export const refuse = (code) => Promise.reject(new HowdahError(code, 'No.'));
