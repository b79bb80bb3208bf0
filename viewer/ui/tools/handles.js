/**
 * @typedef {object} Grip A handle in the picture, and what dragging it does.
 * @property {import('../../protocol').Handle} handle
 * @property {(dragged: any) => void} [drag]
 */

/**
 * Keeps the viewport's handles in step with the store.
 * @param {import('../model/store.js').Store} store
 * @param {() => Grip[]} currentGrips
 */
export function showHandles(store, currentGrips) {
  const {viewport} = store;
  store.watch(() => viewport.setHandles(currentGrips().map(grip => grip.handle)));
  viewport.on('handle', dragged => {
    const grip = currentGrips().find(({handle}) => handle.id === dragged.id);
    if (grip && grip.drag) grip.drag(dragged);
  });
}
