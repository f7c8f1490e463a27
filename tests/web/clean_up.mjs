// In place of t.after, whose hooks are skipped once one has thrown. What they should have stopped
// would then keep the suite from ending.

const stepsOf = new WeakMap();

async function takeAll(steps) {
  const errors = [];
  for (const step of steps) {
    try {
      await step();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}

// The steps are taken in this order when the test `t` ends, and the first error fails it.
export function cleanUp(t, step) {
  if (!stepsOf.has(t)) {
    stepsOf.set(t, []);
    t.after(() => takeAll(stepsOf.get(t)));
  }
  stepsOf.get(t).push(step);
}
