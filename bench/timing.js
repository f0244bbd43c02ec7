/** The best time of each piece of work in seconds. They take turns, so that noise falls on all alike. */
export function best(works, passes = 25) {
  const times = works.map(() => Infinity);
  for (let pass = 0; pass < passes; pass++) {
    works.forEach((work, index) => {
      const start = performance.now();
      work();
      times[index] = Math.min(times[index], (performance.now() - start) / 1000);
    });
  }
  return times;
}

export const over = (items, call) => () => {
  let last;
  for (const item of items) last = call(item);
  return last;
};
