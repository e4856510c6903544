import { wrap } from './wrap.js';

/** A factory whose storages have some of their members replaced. */
export const changed = (factory, change) => async (options) => {
  const inner = await factory(options);
  return wrap(inner, await change(inner));
};

/** The same for the members of each writer. */
export const withChangedWriters = (factory, change) =>
  changed(factory, (inner) => {
    const broken = (writer) => wrap(writer, change(writer));
    return {
      create: (name) => inner.create(name).then(broken),
      append: (name) => inner.append(name).then(broken),
    };
  });
