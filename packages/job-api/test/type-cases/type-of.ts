type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** `typeOf(value).is<Type>(true)` compiles only if `value` has exactly that type, so never for `any`. */
export declare function typeOf<Actual>(value: Actual): {
  is<Expected>(isSame: Same<Actual, Expected>): void;
};
