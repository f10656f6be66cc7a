/** Starts an engine the first time that it is called, and again only if that failed. */
export function once<Engine>(
  start: (options: { module_or_path: Engine }) => Promise<unknown>,
): (engine: Engine) => Promise<void> {
  let started: Promise<unknown> | undefined;
  return async (engine) => {
    started ??= start({ module_or_path: engine });
    try {
      await started;
    } catch (error) {
      started = undefined;
      throw error;
    }
  };
}
