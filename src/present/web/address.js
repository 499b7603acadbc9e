/* What a page keeps in its address, as "#place?key=value". A file on a disk may change no other part of it. */
/* exported Address */
"use strict";

const Address = (() => {
  const LEAST_GAP_MS = 400; /* browsers refuse to rewrite it much more often */
  let [pending, timer] = [null, null];

  function read() {
    const [, place, query] = /^#?([^?]*)\??(.*)$/.exec(pending ?? location.hash);
    return {place, keys: new URLSearchParams(query)};
  }

  function flush() {
    clearTimeout(timer);
    timer = pending === null ? null : setTimeout(flush, LEAST_GAP_MS);
    if (pending !== null) {
      history.replaceState(null, "", pending);
    }
    pending = null;
  }

  /* Back returns from an address that `isNew`. */
  function write({place, keys}, isNew = false) {
    const hash = [`#${place}`, `${keys}`].filter(Boolean).join("?");
    if (isNew) {
      flush();
      history[hash === location.hash ? "replaceState" : "pushState"](null, "", hash);
    } else {
      pending = hash;
      if (timer === null) {
        flush();
      }
    }
  }

  /* Null removes the key. */
  function set(key, value, isNew) {
    const address = read();
    address.keys[value === null ? "delete" : "set"](key, value);
    write(address, isNew);
  }

  window.addEventListener("popstate", () => {
    pending = null;
  });

  return {read, write, set};
})();
