// Cuts a rectangle into tiles whose areas follow their weights, each as near a square as it can be.
// This is the "squarified" method of Bruls, Huizing and van Wijk.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * @template {{weight: number}} Item
 * @param {Item[]} items Each weighs more than nothing.
 * @param {number} width
 * @param {number} height
 */
export function tiled(items, width, height) {
  const sorted = items.toSorted((a, b) => b.weight - a.weight);
  const areaPerWeight = (width * height) / sorted.reduce((sum, item) => sum + item.weight, 0);
  const free = { x: 0, y: 0, width, height };
  /** @type {{item: Item, box: Box}[]} */
  const tiles = [];
  while (tiles.length < sorted.length) {
    const isColumn = free.width >= free.height;
    const side = isColumn ? free.height : free.width;
    const { row, thickness } = nextRow(sorted.slice(tiles.length), areaPerWeight, side);
    let offset = 0;
    for (const item of row) {
      const length = (item.weight * areaPerWeight) / thickness;
      const box = isColumn
        ? { x: free.x, y: free.y + offset, width: thickness, height: length }
        : { x: free.x + offset, y: free.y, width: length, height: thickness };
      tiles.push({ item, box });
      offset += length;
    }
    free[isColumn ? "x" : "y"] += thickness;
    free[isColumn ? "width" : "height"] -= thickness;
  }
  return tiles;
}

/**
 * Takes items along one side for as long as that makes the least square of them more square.
 * @template {{weight: number}} Item
 * @param {Item[]} items The heaviest first.
 * @param {number} areaPerWeight
 * @param {number} side
 */
function nextRow(items, areaPerWeight, side) {
  const row = [];
  let [thickness, worst] = [0, Infinity];
  for (const item of items) {
    const thicker = thickness + (item.weight * areaPerWeight) / side;
    const [largest, smallest] = [(row[0] ?? item).weight * areaPerWeight, item.weight * areaPerWeight];
    const oblongness = Math.max(largest / thicker ** 2, thicker ** 2 / smallest);
    if (oblongness > worst) break;
    row.push(item);
    [thickness, worst] = [thicker, oblongness];
  }
  return { row, thickness };
}
