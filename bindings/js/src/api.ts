// What the package exports wherever it runs, beside `init`.

export { UndercroftError, type ErrorKind } from "./error.js";
export type * from "./types.js";
export {
  builtinPack,
  builtinPacks,
  Content,
  decodeTables,
  Dungeon,
  Game,
  Level,
  levelSchema,
  Machinery,
  summarizeRun,
  Viewer,
} from "./wasm/undercroft.js";
