// What the page asks of its worker, and what it is told.

import type { ContentOptions, Hit, PlotGraph, Step } from "undercroft/slim";
import type { View } from "../work";

export type Task =
  | { kind: "plot" }
  | { kind: "gallery" }
  | { kind: "stats"; seeds: string; depths: string; bot: boolean }
  | { kind: "find"; terms: string[]; seeds: string; depths: string; limit: number };

export interface Job {
  task: Task;
  content: ContentOptions;
  view: View;
}

/** All that is known of a job so far. The worker sends the fields that have changed. */
export interface Outcome {
  isDone: boolean;
  /** How far it has come, from 0 to 1, if it has an end. */
  share?: number;
  /** How it is going, or how it went. */
  words?: string;
  failure?: string;
  notes?: string[];
  /** The gallery, or the figures, as HTML. */
  page?: string;
  hits?: Hit[];
  plot?: PlotGraph | null;
  walkthrough?: Step[];
}

/** What the worker is sent: first the engine, which is compiled only once, and then jobs. */
export type Order = { engine: WebAssembly.Module } | Job;
