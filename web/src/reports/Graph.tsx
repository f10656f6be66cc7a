// A plot's places and ways, laid out from left to right.

import { graphlib, layout } from "@dagrejs/dagre";
import type { PlotGraph } from "undercroft/slim";

interface Point {
  x: number;
  y: number;
}

type Box = Point & { width: number; height: number };
type Line = Box & { points: Point[] };

/** In the graph's own units: the width of a letter, the height of a line, and the room round text. */
const LETTER = 7.3;
const LINE = 16;
const PADDING = 12;

function sizeOf(lines: string[], padding: number) {
  const longest = Math.max(...lines.map((line) => line.length));
  return { width: longest * LETTER + 2 * padding, height: lines.length * LINE + padding };
}

function layOut({ places, ways }: PlotGraph) {
  const graph = new graphlib.Graph({ multigraph: true });
  const whole = { rankdir: "LR", nodesep: 28, ranksep: 44, marginx: 8, marginy: 8 };
  graph.setGraph(whole);
  const nodeOf = (name: string) => String(places.findIndex((place) => place.name === name));
  // The layout writes where each goes into the object that it is given.
  const boxes = places.map((place) => {
    const box = sizeOf([place.name, ...place.gives], PADDING) as Box;
    graph.setNode(nodeOf(place.name), box);
    return { place, box };
  });
  const lines = ways.map((way, nth) => {
    const line = { ...sizeOf([way.terms], 4), labelpos: "c" } as unknown as Line;
    graph.setEdge(nodeOf(way.from), nodeOf(way.to), line, String(nth));
    return { way, line };
  });
  layout(graph as Parameters<typeof layout>[0]);
  return { size: graph.graph() as Box, boxes, lines };
}

/** A curve that is drawn toward each inner point in turn. */
function pathThrough(points: Point[]): string {
  const steps = points.map(({ x, y }, nth) => {
    const next = points[nth + 1];
    if (nth === 0) return `M${x} ${y}`;
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return steps.join("");
}

export function Graph({ plot }: { plot: PlotGraph }) {
  const { size, boxes, lines } = layOut(plot);
  return (
    <svg
      class="graph"
      viewBox={`0 0 ${size.width} ${size.height}`}
      style={{ maxWidth: `${size.width * 1.4}px` }}
      role="img"
      aria-label={`The graph of ${plot.name}`}
    >
      <marker
        id="head"
        viewBox="0 0 8 8"
        refX="8"
        refY="4"
        markerWidth="7"
        markerHeight="7"
        orient="auto"
      >
        <path d="M0 0L8 4L0 8z" />
      </marker>
      {lines.map(({ way, line }, nth) => (
        <g class={way.is_unseen ? "way unseen" : "way"} key={nth}>
          <path
            d={pathThrough(line.points)}
            marker-end={way.is_directed ? "url(#head)" : undefined}
          />
          <text x={line.x} y={line.y}>
            {way.terms}
          </text>
        </g>
      ))}
      {boxes.map(({ place, box: { x, y, width, height } }) => (
        <g class="place" key={place.name} style={{ color: place.color }}>
          <rect x={x - width / 2} y={y - height / 2} width={width} height={height} rx="8" />
          {[place.name, ...place.gives].map((words, nth) => (
            <text key={nth} x={x} y={y + (nth - place.gives.length / 2) * LINE}>
              {words}
            </text>
          ))}
        </g>
      ))}
    </svg>
  );
}
