import type { Bench } from "../bench";
import type { View } from "../work";

/** What the panel of each report is given. */
export interface PanelProps {
  bench: Bench;
  isShown: boolean;
  /** Leaves the report, for a level in the inspector. */
  inspect: (view: Partial<View>) => void;
}
